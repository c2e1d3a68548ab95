package dev.baton.internal;

import dev.baton.Task;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The two-way fork, which makes chores only while thieves might run short of them. */
public final class Joins {
  /**
   * With this many chores waiting to be stolen, another would only be popped again. Those that wait
   * are the oldest, so the largest, and each steal makes the next join replace one.
   */
  private static final int SURPLUS = 4;

  private Joins() {}

  /** Whether a join on this context may simply call its branches. */
  public static boolean hasSurplus(ExecutionContext context) {
    return context.queue.holdsAtLeast(SURPLUS) && context.isCalm();
  }

  public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
      R fork(
          ExecutionContext context,
          Callable<A> left,
          Callable<B> right,
          BiFunction<? super A, ? super B, R> merge) {
    if (context.checkpoint()) {
      throw Failures.cancelled();
    }
    if (context.away) {
      return Scopes.onWorker(context, () -> fork(ExecutionContext.current(), left, right, merge));
    }
    try (ForkGroup group = ForkGroup.open(context)) {
      Task<B> second = group.fork(right);
      Task<A> first = group.fork(left);
      group.await();
      return merge.apply(first.result(), second.result());
    }
  }
}
