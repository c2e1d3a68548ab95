package dev.baton.fork;

import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The two-way fork, which makes chores only while thieves might run short of them. */
public final class Joins {
  /**
   * With this many chores waiting to be stolen, another would only be popped again. Those that wait
   * are the oldest, so the largest, and each steal makes the next join replace one.
   */
  private static final int SURPLUS = 3;

  private Joins() {}

  /**
   * The left branch has one call site and is never queued, so the JIT need not allocate its lambda.
   */
  @SuppressWarnings("NullAway") // If the left branch has failed, awaiting the right one throws.
  public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
      R join(Callable<A> left, Callable<B> right, BiFunction<? super A, ? super B, R> merge) {
    ExecutionContext context = ExecutionContext.current();
    StealableChore<B> forked = null;
    if (!context.mayJoinWithoutForking()) {
      if (context.away) {
        return joinOnWorker(context, left, right, merge);
      }
      forked = fork((ForkContext) context, right);
    }
    A first = null;
    try {
      first = left.call();
    } catch (Throwable failure) {
      if (forked == null) {
        throw Failures.ofDirectCall(failure);
      }
      forked.group().unreported = failure;
    }
    if (forked != null) {
      return merge.apply(first, await(forked));
    }
    try {
      return merge.apply(first, right.call());
    } catch (Exception failure) {
      throw Failures.ofDirectCall(failure);
    }
  }

  private static <
          A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
      R joinOnWorker(
          ExecutionContext context,
          Callable<A> left,
          Callable<B> right,
          BiFunction<? super A, ? super B, R> merge) {
    throwIfCancelled(context);
    return Scopes.onWorker(context, () -> join(left, right, merge));
  }

  /** Forks the right branch in a new group, of which the caller goes on as the other task. */
  private static <B extends @Nullable Object> StealableChore<B> fork(
      ForkContext context, Callable<B> right) {
    throwIfCancelled(context);
    StackHeadroom.require(); // So that await() can at least begin, and restore the scope.
    ForkGroup group = ForkGroup.open(context);
    try {
      StealableChore<B> forked = (StealableChore<B>) group.fork(right);
      if (context.queue.holdsAtLeast(SURPLUS)) {
        context.setStocked(true);
        // Pairs with a thief, who moves the base and then reads the flag. Otherwise the queue could
        // empty unnoticed, and the rest of the left branch would run on one core.
        context.setStocked(context.queue.holdsAtLeast(SURPLUS));
      }
      context.cursor.scope = group;
      return forked;
    } catch (RuntimeException | Error failure) {
      try (group) {
        throw failure;
      }
    }
  }

  private static <B extends @Nullable Object> B await(StealableChore<B> forked) {
    ExecutionContext context = ExecutionContext.current();
    context.cursor.scope = forked.group().parent;
    try (ForkGroup group = forked.group()) {
      context.setStocked(false);
      group.await();
      return forked.result();
    }
  }

  private static void throwIfCancelled(ExecutionContext context) {
    if (context.checkpoint()) {
      throw Failures.cancelled();
    }
  }
}
