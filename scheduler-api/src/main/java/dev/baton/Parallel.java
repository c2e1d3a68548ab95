package dev.baton;

import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Failures;
import dev.baton.internal.Joins;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Parallel algorithms. All run on {@link Scheduler#current()} and nest. They throw, and treat
 * cancellation and interrupts, as {@link TaskGroup#await} does.
 */
public final class Parallel {
  private Parallel() {}

  /**
   * Calls two branches, perhaps in parallel, and merges their results. This is the cheapest fork:
   * it needs no cutoff. The branches may run one after the other, so neither may wait for the
   * other.
   */
  public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
      R join(Callable<A> left, Callable<B> right, BiFunction<? super A, ? super B, R> merge) {
    ExecutionContext context = ExecutionContext.current();
    if (!Joins.hasSurplus(context)) {
      return Joins.fork(context, left, right, merge);
    }
    try {
      return merge.apply(left.call(), right.call());
    } catch (Exception failure) {
      throw Failures.unchecked(failure);
    }
  }

  /** Runs actions in parallel, and waits for them all. They may wait for each other. */
  public static void invoke(Action... actions) {
    List<Action> checked = List.of(actions);
    try (TaskGroup group = TaskGroup.open()) {
      for (Action action : checked) {
        group.run(action);
      }
      group.await();
    }
  }
}
