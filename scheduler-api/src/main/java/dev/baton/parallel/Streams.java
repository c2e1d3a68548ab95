package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import dev.baton.ElementAction;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The algorithms over a spliterator: a stream's, or that of a collection without indexes.
 *
 * <p>Of a stream's stateful steps, the JDK's spliterator does these lazily, and so on Baton: {@code
 * limit} and {@code skip} while the size is known or the stream is unordered, and {@code distinct},
 * {@code takeWhile} and {@code dropWhile} if it is unordered. It runs the others on the common
 * pool.
 */
public final class Streams {
  private Streams() {}

  /** Only a parallel stream's spliterator splits. Each of its parts applies the stateless steps. */
  public static <T extends @Nullable Object> Spliterator<T> elementsOf(Stream<T> stream) {
    return stream.parallel().spliterator();
  }

  public static <T extends @Nullable Object> void forEach(
      Stream<T> stream, ElementAction<? super T> body) {
    forEach(elementsOf(stream), body, /* bodyIsAll= */ false);
  }

  static <T extends @Nullable Object> void forEach(
      Spliterator<T> elements, ElementAction<? super T> body, boolean bodyIsAll) {
    requireNonNull(body, "body");
    Consumer<T> run =
        element -> {
          try {
            body.run(element);
          } catch (Exception failure) {
            throw CodeCopies.<RuntimeException>rethrow(failure); // The loop takes checked ones.
          }
        };
    new SplitFold<T, Boolean>(() -> true, unused -> run, Boolean::logicalAnd, body, bodyIsAll)
        .of(elements);
  }

  public static <T extends @Nullable Object, A extends @Nullable Object, R extends @Nullable Object>
      R collect(Spliterator<T> elements, Collector<? super T, A, R> collector) {
    BiConsumer<A, ? super T> accumulator = collector.accumulator();
    SplitFold<T, A> fold =
        new SplitFold<>(
            collector.supplier(),
            container -> element -> accumulator.accept(container, element),
            collector.combiner(),
            accumulator,
            /* bodyIsAll= */ false);
    return collector.finisher().apply(fold.of(elements));
  }

  public static <E extends T, T extends @Nullable Object> T reduce(
      Spliterator<E> elements, T identity, BinaryOperator<T> operator) {
    requireNonNull(operator, "operator");
    SplitFold<E, Running<T>> fold =
        new SplitFold<>(
            () -> new Running<>(operator, identity),
            running -> running::add,
            Running::addAll,
            operator,
            /* bodyIsAll= */ false);
    Running<T> all = fold.of(elements);
    return all.isEmpty ? identity : operator.apply(identity, all.value);
  }

  /** The combination of some neighbouring elements, without the identity. */
  private static final class Running<T extends @Nullable Object> {
    private final BinaryOperator<T> operator;
    boolean isEmpty = true;
    T value;

    Running(BinaryOperator<T> operator, T placeholder) {
      this.operator = operator;
      this.value = placeholder;
    }

    void add(T element) {
      value = isEmpty ? element : operator.apply(value, element);
      isEmpty = false;
    }

    Running<T> addAll(Running<T> later) {
      if (!later.isEmpty) {
        add(later.value);
      }
      return this;
    }
  }
}
