package dev.baton.parallel;

import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Spliterator;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates a spliterator's elements in order, without copying them. The pieces that a {@link
 * Splitter} gives are the iterations of a loop, in which neighbours on one context share a
 * container. If the splitter has more, a successor task takes it over meanwhile.
 */
final class SplitFold<T extends @Nullable Object, A extends @Nullable Object> {
  /** A piece that should take less needs no checkpoints but those of the loop. */
  private static final double BRIEF_PIECE_NANOS = 1_000_000;

  private final Supplier<A> supplier;
  private final Function<A, Consumer<T>> adder;
  private final BinaryOperator<A> combiner;
  private final Object body;
  private final Pace pace;
  private final boolean bodyIsAll;
  private final Thread caller = Thread.currentThread();
  private final Scheduler scheduler = ExecutionContext.current().currentHost();
  private final Width width = new Width(Partitioning.AUTOMATIC, scheduler);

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
   * @param adder returns what adds elements to a container
   * @param body the program's function, whose class tells this loop's past from that of others
   * @param bodyIsAll whether the time goes to that function alone, so that its past can be trusted
   */
  SplitFold(
      Supplier<A> supplier,
      Function<A, Consumer<T>> adder,
      BinaryOperator<A> combiner,
      Object body,
      boolean bodyIsAll) {
    this.supplier = supplier;
    this.adder = adder;
    this.combiner = combiner;
    this.body = body;
    this.bodyIsAll = bodyIsAll;
    this.pace = Pace.of(body, ExecutionContext.current());
  }

  A of(Spliterator<T> elements) {
    Splitter<T> splitter = new Splitter<>(elements, scheduler.virtualProcessorCount(), pace);
    Groups.runFrom(group -> width.runParts(() -> foldNext(splitter, group)));
    return total == null ? supplier.get() : total.container;
  }

  private void foldNext(Splitter<T> splitter, TaskGroup group) {
    Splitter.Cut<T> cut = splitter.next();
    Partial partial = new Partial();
    synchronized (this) {
      partials.add(partial);
    }
    if (splitter.hasMore()) {
      width.offer(group, () -> foldNext(splitter, group));
    }
    partial.container = cut.pieces().isEmpty() ? supplier.get() : fold(cut.pieces(), cut.size());
    for (Partial next = firstToCombine(partial); next != null; next = nextToCombine()) {
      if (total == null) {
        total = next;
      } else {
        total.container = combiner.apply(total.container, next.container);
      }
    }
  }

  private A fold(List<Spliterator<T>> pieces, long size) {
    double nanos = pace.nanosForUnits(size);
    boolean brief = bodyIsAll && nanos > 0 && nanos < BRIEF_PIECE_NANOS * pieces.size();
    Reduction<A> reduction =
        new Reduction<>(
            index -> drain(supplier.get(), pieces.get(index), brief),
            (partial, from, to) ->
                new InnerLoop.Accumulate<Spliterator<T>, A>(
                    partial, from, to, pieces, (into, piece) -> drain(into, piece, brief)),
            combiner);
    A container = reduction.within(width, pieces.size(), body);
    pace.recordUnits(pieces.size(), size);
    return container;
  }

  private A drain(A container, Spliterator<T> piece, boolean brief) {
    Consumer<T> add = adder.apply(container);
    piece.forEachRemaining(brief ? add : new Checkpoints<>(add, caller));
    return container;
  }

  /** Makes each element of a piece that may be long a checkpoint. That takes a few nanoseconds. */
  private static final class Checkpoints<T extends @Nullable Object> implements Consumer<T> {
    private final ExecutionContext context = ExecutionContext.current();
    private final Consumer<T> action;
    private final boolean isCaller;

    Checkpoints(Consumer<T> action, Thread caller) {
      this.action = action;
      this.isCaller = context.thread() == caller;
    }

    @Override
    public void accept(T element) {
      if (context.checkpoint() || (isCaller && context.thread().isInterrupted())) {
        throw Failures.cancelled();
      }
      action.accept(element);
    }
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
