package dev.baton.fork;

import dev.baton.Action;
import dev.baton.Task;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Scope;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A task-group task. Its queue hands it to exactly one context, so it needs no atomic state.
 *
 * <p>Three fields keep it at 24 bytes. Each ending is one store to one field, so a reader that
 * comes too early sees an unfinished task and never a torn one.
 */
public sealed class StealableChore<T extends @Nullable Object> implements Task<T>, Runnable
    permits ForkGroup {
  private static final Object NULL_VALUE = new Object();
  private static final Object DROPPED = new Object();

  /** How many tasks of a cancelled group are dropped in one chore: well under a millisecond's. */
  private static final int MOST_DROPS = 8192;

  /**
   * The task's group. A group is also its own first task, and then this is the group around it. No
   * field here is final, since on aarch64 that costs each constructor a barrier.
   */
  @Nullable ForkGroup parent;

  /** The body; in the end this chore, the {@link Throwable} that it threw, or {@link #DROPPED}. */
  @Nullable Object work;

  @Nullable Object value;

  StealableChore(@Nullable ForkGroup parent, @Nullable Callable<? extends T> body) {
    this.parent = parent;
    this.work = body;
  }

  @SuppressWarnings("NullAway") // Only a group can be without a parent.
  final ForkGroup group() {
    return this instanceof ForkGroup own ? own : parent;
  }

  /** Whether a waiter for a group may run this. */
  public final boolean belongsTo(ForkGroup awaited) {
    return group().isWithin(awaited);
  }

  static Callable<@Nullable Void> callable(Action action) {
    return () -> {
      action.run();
      return null;
    };
  }

  /** Runs the body and keeps its value. The caller records a failure, since that takes no call. */
  @SuppressWarnings("NullAway") // A chore is called once, while it still has its body.
  void call() throws Exception {
    Object result = ((Callable<?>) work).call();
    value = result == null ? NULL_VALUE : result;
    work = this; // Lets the body go. Null would mean a group without a first task.
  }

  /** Like {@link #call}, for a waiter, whose interrupt cancels the group. */
  void callUnlessInterrupted(Thread waiter) throws Exception {
    if (waiter.isInterrupted()) {
      group().cancel();
      drop();
    } else {
      call();
    }
  }

  /** Runs the chore on the calling context, anywhere but in its opener's fast path. */
  @Override
  public void run() {
    runOn((ForkContext) ExecutionContext.current());
  }

  /**
   * Runs the chore, and then those of its group that lie on top of the context's queue. They are
   * counted together, since other contexts fight over the count. The caller has checked the
   * headroom.
   */
  void runOn(ForkContext context) {
    ForkGroup group = group();
    Scope outer = context.cursor.scope;
    context.cursor.scope = group;
    StealableChore<?> chore = this;
    int count = 1;
    try {
      if (group.isClosed()) {
        group.cancel(); // Its fork raced with the close, which may already have returned.
        drop();
      } else if (group.isCancelled() || (hasSibling(context) && context.checkpoint())) {
        drop();
        // The group stays cancelled until these are counted.
        for (StealableChore<?> next;
            count < MOST_DROPS && (next = context.queue.popIfOf(group)) != null; ) {
          chore = next;
          count++;
          chore.drop();
        }
      } else {
        call();
        for (StealableChore<?> next; (next = nextSibling(context, group, count)) != null; ) {
          chore = next;
          count++;
          chore.call();
        }
      }
    } catch (Throwable failure) {
      chore.work = failure;
      group.ledger().fail(failure, context.thread);
    } finally {
      context.cursor.scope = outer;
      if (outer != null && outer != group.parent) {
        // The outer task may be cancelled though this was not.
        context.attention = ExecutionContext.ALERT;
      }
      try {
        GroupWait.closeUnclosed(context);
      } finally {
        group.countFinished(count);
      }
    }
  }

  private boolean hasSibling(ForkContext context) {
    StealableChore<?> next = context.queue.peek();
    return next != null && next.group() == group();
  }

  /** Stops after a batch, or a group that keeps adding to itself would never let go. */
  private static @Nullable StealableChore<?> nextSibling(
      ForkContext context, ForkGroup group, int count) {
    return count <= WorkStealingQueue.BATCH_SIZE
            && context.isCalm()
            && context.isTidy()
            && !context.thread.isInterrupted()
        ? context.queue.popIfOf(group)
        : null;
  }

  void drop() {
    work = DROPPED;
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // The value is what a Callable<T> returned.
  public T result() {
    Object result = value;
    if (result == null) {
      throw whyNoValue();
    }
    return result == NULL_VALUE ? null : (T) result;
  }

  private RuntimeException whyNoValue() {
    Object ending = work;
    if (ending instanceof Throwable failure) {
      return Failures.unchecked(failure);
    }
    return ending == DROPPED ? Failures.cancelled() : unfinished();
  }

  static IllegalStateException unfinished() {
    return new IllegalStateException("The task has not finished: await its group first");
  }
}
