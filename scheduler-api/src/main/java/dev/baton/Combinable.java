package dev.baton;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.baton.internal.Padded;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  private final Map<Object, Cell<T>> cells = new ConcurrentHashMap<>();
  private final Supplier<? extends T> initial;

  /** Its padding parts the map's table, which all contexts read, from the value made next. */
  private static final class Cell<T> extends Padded {
    /** Its place in a walk, which the keys' hash codes would make differ from run to run. */
    final int order;

    @Nullable T value;

    Cell(int order) {
      this.order = order;
    }
  }

  /** The supplier is called once by each context that asks for its value. */
  public Combinable(Supplier<? extends T> initial) {
    this.initial = requireNonNull(initial, "initial");
  }

  /**
   * Returns the calling context's value. While a task awaits others, those may run on its context
   * and use the same value.
   */
  public T local() {
    Cell<T> cell = cell();
    if (cell.value == null) {
      T fresh = newValue();
      // If the supplier awaited tasks, one of them may have set the value on this context.
      cell.value = requireNonNullElse(cell.value, fresh);
    }
    return cell.value;
  }

  /** Replaces the calling context's value, which suits immutable ones. */
  public void setLocal(T value) {
    cell().value = requireNonNull(value, "value");
  }

  /**
   * Combines the values in no particular order, so the operator must be associative and
   * commutative. With none, returns a new initial value.
   */
  public T combine(BinaryOperator<T> operator) {
    return values().reduce(operator).orElseGet(this::newValue);
  }

  /** Visits each value, on the calling thread. */
  public void forEach(Consumer<? super T> visitor) {
    values().forEach(visitor);
  }

  /** Forgets every value. */
  public void clear() {
    cells.clear();
  }

  private Cell<T> cell() {
    Object key = CONTEXT_KEY.get();
    Cell<T> cell = cells.get(key);
    return cell != null ? cell : cells.computeIfAbsent(key, absent -> new Cell<>(cells.size()));
  }

  private Stream<T> values() {
    return cells.values().stream()
        .sorted(Comparator.comparingInt(cell -> cell.order))
        .flatMap(cell -> Stream.ofNullable(cell.value));
  }

  private T newValue() {
    return requireNonNull(initial.get(), "The supplier of initial values returned null");
  }
}
