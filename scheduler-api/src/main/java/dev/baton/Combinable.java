package dev.baton;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * An accumulator for each context, so that tasks can add to one without synchronising.
 *
 * <p>Unlike those of a {@link ThreadLocal}, the values belong to this object: they outlive their
 * contexts until {@link #clear}, and go when it does. Read or clear them only after the tasks that
 * use them have been awaited.
 */
public final class Combinable<T> {
  /** Stands for a context without keeping its thread reachable. */
  private static final ThreadLocal<Object> CONTEXT_KEY = ThreadLocal.withInitial(Object::new);

  private final Map<Object, T> values = new ConcurrentHashMap<>();
  private final Supplier<? extends T> initial;

  /** The supplier is called once by each context that asks for its value. */
  public Combinable(Supplier<? extends T> initial) {
    this.initial = requireNonNull(initial, "initial");
  }

  /**
   * Returns the calling context's value. While a task awaits others, those may run on its context
   * and use the same value.
   */
  public T local() {
    Object key = CONTEXT_KEY.get();
    T value = values.get(key);
    if (value != null) {
      return value;
    }
    T fresh = newValue(); // Not under the map's lock, since the supplier may wait.
    T earlier = values.putIfAbsent(key, fresh);
    return earlier != null ? earlier : fresh;
  }

  /** Replaces the calling context's value, which suits immutable ones. */
  public void setLocal(T value) {
    values.put(CONTEXT_KEY.get(), requireNonNull(value, "value"));
  }

  /**
   * Combines the values in no particular order, so the operator must be associative and
   * commutative. With none, returns a new initial value.
   */
  public T combine(BinaryOperator<T> operator) {
    return values.values().stream().reduce(operator).orElseGet(this::newValue);
  }

  /** Visits each value, on the calling thread. */
  public void forEach(Consumer<? super T> visitor) {
    values.values().forEach(visitor);
  }

  /** Forgets every value. */
  public void clear() {
    values.clear();
  }

  private T newValue() {
    return requireNonNull(initial.get(), "The supplier of initial values returned null");
  }
}
