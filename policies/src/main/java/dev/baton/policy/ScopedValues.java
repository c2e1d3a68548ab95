package dev.baton.policy;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The propagator of scoped values. A snapshot is a {@code ScopedValue.Carrier}, or {@link #NONE} if
 * none is bound. Those types are newer than Java 17, so it calls them through handles.
 */
final class ScopedValues implements Propagator<Object> {
  private static final String TYPE = "java.lang.ScopedValue";
  private static final Object NONE = new Object();

  private final List<Object> keys;

  ScopedValues(Object[] keys) {
    this.keys = List.of(keys);
    for (Object key : keys) {
      if (!key.getClass().getName().equals(TYPE)) {
        throw new IllegalArgumentException(
            "A scoped value is a " + key.getClass().getName() + "; allowed: " + TYPE);
      }
    }
  }

  @Override
  public Object capture() {
    try {
      Object bindings = NONE;
      for (Object key : keys) {
        if ((boolean) Jdk.IS_BOUND.invoke(key)) {
          Object value = Jdk.GET.invoke(key);
          bindings =
              bindings == NONE
                  ? Jdk.WHERE.invoke(key, value)
                  : Jdk.AND.invoke(bindings, key, value);
        }
      }
      return bindings;
    } catch (Throwable failure) {
      throw ScopedValues.<RuntimeException>rethrow(failure);
    }
  }

  @Override
  public <T extends @Nullable Object> T call(Object bindings, Callable<T> task) throws Exception {
    if (bindings == NONE) {
      return task.call();
    }
    Call<T> call = new Call<>(task);
    try {
      Jdk.RUN.invoke(bindings, (Runnable) call);
    } catch (Throwable failure) {
      throw ScopedValues.<Exception>rethrow(failure);
    }
    return call.result;
  }

  /** Lets whatever a handle or a task threw pass as it is. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <X extends Throwable> X rethrow(Throwable failure) throws X {
    throw (X) failure;
  }

  /** Adapts a task to {@code Carrier.run}, since {@code Carrier.call} takes a newer interface. */
  private static final class Call<T extends @Nullable Object> implements Runnable {
    private final Callable<T> task;

    @SuppressWarnings("NullAway.Init") // Read only after a run that returned.
    T result;

    Call(Callable<T> task) {
      this.task = task;
    }

    @Override
    public void run() {
      try {
        result = task.call();
      } catch (Exception failure) {
        throw ScopedValues.<RuntimeException>rethrow(failure);
      }
    }
  }

  /** Loaded only once there is a scoped value, and so a JDK that has them. */
  private static final class Jdk {
    static final MethodHandle IS_BOUND;
    static final MethodHandle GET;
    static final MethodHandle WHERE;
    static final MethodHandle AND;
    static final MethodHandle RUN;

    static {
      try {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        Class<?> key = Class.forName(TYPE);
        Class<?> carrier = Class.forName(TYPE + "$Carrier");
        MethodType binding = methodType(carrier, key, Object.class);
        IS_BOUND = lookup.findVirtual(key, "isBound", methodType(boolean.class));
        GET = lookup.findVirtual(key, "get", methodType(Object.class));
        WHERE = lookup.findStatic(key, "where", binding);
        AND = lookup.findVirtual(carrier, "where", binding);
        RUN = lookup.findVirtual(carrier, "run", methodType(void.class, Runnable.class));
      } catch (ReflectiveOperationException missing) {
        throw new LinkageError(TYPE, missing);
      }
    }

    private Jdk() {}
  }
}
