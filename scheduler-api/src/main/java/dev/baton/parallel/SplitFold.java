package dev.baton.parallel;

import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates a spliterator's elements in order, without copying them. The pieces that a {@link
 * Splitter} gives are the iterations of a loop, in which neighbours on one context share a
 * container. If the splitter has more, a successor task takes it over meanwhile.
 */
final class SplitFold<T extends @Nullable Object, A extends @Nullable Object> {
  private final Supplier<A> supplier;
  private final BiConsumer<A, ? super T> accumulator;
  private final BinaryOperator<A> combiner;
  private final Object body;
  private final Thread caller = Thread.currentThread();
  private final Width width = new Width(Partitioning.AUTOMATIC, Scheduler.current());

  /** Each loop's result until it has been combined, in order. Guarded by this. */
  private final Queue<Partial> partials = new ArrayDeque<>();

  private boolean combining;

  /** All results so far. It belongs to whoever is combining. */
  private @Nullable Partial total;

  private final class Partial {
    @SuppressWarnings("NullAway.Init") // Set before it is ready.
    A container;

    boolean ready;
  }

  /**
   * @param body the program's function, whose class tells this loop's past from that of others
   */
  SplitFold(
      Supplier<A> supplier,
      BiConsumer<A, ? super T> accumulator,
      BinaryOperator<A> combiner,
      Object body) {
    this.supplier = supplier;
    this.accumulator = accumulator;
    this.combiner = combiner;
    this.body = body;
  }

  A of(Spliterator<T> elements) {
    Splitter<T> splitter = new Splitter<>(elements, Scheduler.current().virtualProcessorCount());
    Groups.runFrom(group -> width.runParts(() -> foldNext(splitter, group)));
    return total == null ? supplier.get() : total.container;
  }

  private void foldNext(Splitter<T> splitter, TaskGroup group) {
    List<Spliterator<T>> pieces = splitter.next();
    Partial partial = new Partial();
    synchronized (this) {
      partials.add(partial);
    }
    if (splitter.hasMore()) {
      width.offer(group, () -> foldNext(splitter, group));
    }
    partial.container = pieces.isEmpty() ? supplier.get() : fold(pieces);
    for (Partial next = firstToCombine(partial); next != null; next = nextToCombine()) {
      if (total == null) {
        total = next;
      } else {
        total.container = combiner.apply(total.container, next.container);
      }
    }
  }

  private A fold(List<Spliterator<T>> pieces) {
    Reduction<A> reduction =
        new Reduction<>(
            index -> drain(supplier.get(), pieces.get(index)),
            (container, from, to) ->
                new InnerLoop.Accumulate<Spliterator<T>, A>(
                    container, from, to, pieces, this::drain),
            combiner);
    return reduction.within(width, pieces.size(), body);
  }

  /** A piece can be long, so each element is a checkpoint. */
  private A drain(A container, Spliterator<T> piece) {
    ExecutionContext context = ExecutionContext.current();
    boolean isCaller = context.thread() == caller;
    piece.forEachRemaining(
        element -> {
          if (context.checkpoint() || (isCaller && caller.isInterrupted())) {
            throw Failures.cancelled();
          }
          accumulator.accept(container, element);
        });
    return container;
  }

  // One task at a time combines what is ready, outside the lock, since that is the program's code.

  private synchronized @Nullable Partial firstToCombine(Partial finished) {
    finished.ready = true;
    return combining ? null : nextToCombine();
  }

  private synchronized @Nullable Partial nextToCombine() {
    Partial oldest = partials.peek();
    combining = oldest != null && oldest.ready;
    return combining ? partials.poll() : null;
  }
}
