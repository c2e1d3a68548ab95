package dev.baton.usermode.internal;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * All use of the JDK's internals: the builder that gives a virtual thread a scheduler, the field
 * that holds it, the JDK's own scheduler, and parking without unmounting. Call nothing else here
 * while there is an obstacle.
 */
public final class JdkAccess {
  private static final int FIRST_JDK = 21;

  private JdkAccess() {}

  /** Probes on first use. A failure stays in here, as the cause in the message. */
  public static Optional<String> obstacle() {
    return Optional.ofNullable(Probe.OBSTACLE);
  }

  private static final class Probe {
    static final @Nullable String OBSTACLE = findObstacle();

    private static @Nullable String findObstacle() {
      Module own = JdkAccess.class.getModule();
      String flag =
          "--add-opens java.base/java.lang=" + (own.isNamed() ? own.getName() : "ALL-UNNAMED");
      int jdk = Runtime.version().feature();
      if (jdk < FIRST_JDK) {
        return "A USER_MODE scheduler needs JDK %d or later, started with %s; this is JDK %d"
            .formatted(FIRST_JDK, flag, jdk);
      }
      if (!Thread.class.getModule().isOpen("java.lang", own)) {
        return "A USER_MODE scheduler needs the JVM option " + flag;
      }
      try {
        newThread(defaultScheduler(), () -> {}, /* inheritThreadLocals= */ false);
        return null;
      } catch (RuntimeException | Error failure) {
        return "A USER_MODE scheduler cannot give virtual threads a scheduler on this JVM (%s): %s. It is tested on HotSpot, JDK 25"
            .formatted(
                Runtime.version(), failure.getCause() == null ? failure : failure.getCause());
      }
    }
  }

  /** Constants, so that the compiler turns each call into a plain access. */
  private static final class Handles {
    static final Class<?> VIRTUAL_THREAD;
    static final MethodHandle NEW_BUILDER;
    static final MethodHandle INHERIT;
    static final MethodHandle UNSTARTED;
    static final MethodHandle SCHEDULER;
    static final MethodHandle DEFAULT_SCHEDULER;
    static final MethodHandle PARK_MOUNTED;

    static {
      try {
        MethodHandles.Lookup lookup =
            MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup());
        Class<?> builder = Class.forName("java.lang.Thread$Builder");
        VIRTUAL_THREAD = Class.forName("java.lang.VirtualThread");
        NEW_BUILDER =
            lookup
                .findConstructor(
                    Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder"),
                    methodType(void.class, Executor.class))
                .asType(methodType(Object.class, Executor.class));
        INHERIT =
            lookup
                .findVirtual(
                    builder, "inheritInheritableThreadLocals", methodType(builder, boolean.class))
                .asType(methodType(Object.class, Object.class, boolean.class));
        UNSTARTED =
            lookup
                .findVirtual(builder, "unstarted", methodType(Thread.class, Runnable.class))
                .asType(methodType(Thread.class, Object.class, Runnable.class));
        MethodHandles.Lookup inside =
            MethodHandles.privateLookupIn(VIRTUAL_THREAD, MethodHandles.lookup());
        SCHEDULER =
            inside
                .findGetter(VIRTUAL_THREAD, "scheduler", Executor.class)
                .asType(methodType(Executor.class, Thread.class));
        DEFAULT_SCHEDULER =
            inside
                .findStaticGetter(VIRTUAL_THREAD, "DEFAULT_SCHEDULER", ForkJoinPool.class)
                .asType(methodType(Executor.class));
        PARK_MOUNTED =
            inside
                .findVirtual(
                    VIRTUAL_THREAD,
                    "parkOnCarrierThread",
                    methodType(void.class, boolean.class, long.class))
                .asType(methodType(void.class, Thread.class, boolean.class, long.class));
      } catch (ReflectiveOperationException missing) {
        throw new IllegalStateException(missing);
      }
    }
  }

  /** Makes a virtual thread that gives the executor its continuation whenever it can run. */
  static Thread newThread(Executor scheduler, Runnable body, boolean inheritThreadLocals) {
    try {
      Object builder = (Object) Handles.NEW_BUILDER.invokeExact(scheduler);
      builder = (Object) Handles.INHERIT.invokeExact(builder, inheritThreadLocals);
      return (Thread) Handles.UNSTARTED.invokeExact(builder, body);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  /** Returns null for a platform thread. */
  static @Nullable Executor schedulerOf(Thread thread) {
    try {
      return Handles.VIRTUAL_THREAD.isInstance(thread)
          ? (Executor) Handles.SCHEDULER.invokeExact(thread)
          : null;
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  static Executor defaultScheduler() {
    try {
      return (Executor) Handles.DEFAULT_SCHEDULER.invokeExact();
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  /** Parks the calling virtual thread together with its carrier, as if it were pinned. */
  static void parkMounted() {
    try {
      Handles.PARK_MOUNTED.invokeExact(Thread.currentThread(), /* timed= */ false, 0L);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException runtime
        ? runtime
        : new UndeclaredThrowableException(failure);
  }
}
