package dev.baton.waiting;

import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The cooperative wait behind events, locks, futures, sleeps and {@code Context.block}. */
public final class Waits {
  /** As a timeout: none. */
  public static final long FOREVER = Long.MAX_VALUE;

  private Waits() {}

  /** Converts a duration, saturating where it is too long for nanoseconds. */
  public static long nanos(Duration duration) {
    return TimeUnit.NANOSECONDS.convert(duration);
  }

  /**
   * Waits until a condition holds. Whoever makes it true wakes one of the lists.
   *
   * @return false if the time ran out first
   * @throws java.util.concurrent.CancellationException if the calling task is cancelled first
   */
  public static boolean until(BooleanSupplier condition, List<WaitList> lists, long timeoutNanos)
      throws InterruptedException {
    Waiter.Outcome outcome = await(condition, lists, timeoutNanos, true);
    if (outcome == Waiter.Outcome.INTERRUPTED) {
      Thread.interrupted();
      throw new InterruptedException();
    }
    return outcome == Waiter.Outcome.SIGNALLED;
  }

  /** Like {@link #until}, but an interrupt only leaves the flag set. */
  public static boolean untilUninterruptibly(
      BooleanSupplier condition, List<WaitList> lists, long timeoutNanos) {
    return await(condition, lists, timeoutNanos, false) == Waiter.Outcome.SIGNALLED;
  }

  private static Waiter.Outcome await(
      BooleanSupplier condition, List<WaitList> lists, long timeoutNanos, boolean interruptible) {
    ExecutionContext.offerSwitch();
    if (condition.getAsBoolean()) {
      return Waiter.Outcome.SIGNALLED;
    }
    ExecutionContext context = ExecutionContext.current();
    StackHeadroom.require();
    if (!lists.isEmpty() && Spin.until(condition, Math.min(timeoutNanos, context.spinNanos()))) {
      return Waiter.Outcome.SIGNALLED;
    }
    Deadline deadline = new Deadline(timeoutNanos);
    for (long left = timeoutNanos; left > 0; left = deadline.nanosLeft()) {
      Waiter.Outcome outcome = sleep(context, condition, lists, left, interruptible);
      if (condition.getAsBoolean()) {
        return Waiter.Outcome.SIGNALLED;
      }
      if (outcome == Waiter.Outcome.CANCELLED) {
        // Future.cancel(true) interrupts and then cancels, and callers expect the interrupt.
        if (interruptible && context.thread.isInterrupted()) {
          return Waiter.Outcome.INTERRUPTED;
        }
        throw Failures.cancelled();
      }
      if (outcome != Waiter.Outcome.SIGNALLED) {
        return outcome;
      }
    }
    return Waiter.Outcome.TIMED_OUT;
  }

  private static Waiter.Outcome sleep(
      ExecutionContext context,
      BooleanSupplier condition,
      List<WaitList> lists,
      long timeoutNanos,
      boolean interruptible) {
    Waiter waiter = new Waiter(context, interruptible);
    try {
      for (WaitList list : lists) {
        list.add(waiter);
      }
      return condition.getAsBoolean()
          ? Waiter.Outcome.SIGNALLED
          : sleep(context, waiter, timeoutNanos);
    } finally {
      for (WaitList list : lists) {
        list.remove(waiter);
      }
    }
  }

  /**
   * Sleeps once, on a waiter that the caller has made known to whoever will wake it. Cancelling the
   * task ends the sleep, and stopping its scheduler may end it as if signalled.
   */
  public static Waiter.Outcome sleep(ExecutionContext context, Waiter waiter, long timeoutNanos) {
    try {
      context.sleeper = waiter;
      if (context.home != null && context.home.isStopping() && context.isCancelled()) {
        return Waiter.Outcome.CANCELLED;
      }
      return waiter.await(timeoutNanos, context.cursor.scope);
    } finally {
      context.sleeper = null;
    }
  }

  /**
   * Makes a context's wait find that its scheduler is stopping. Pairs with sleep(), which sets the
   * sleeper and then reads that flag: call this after setting it.
   */
  public static void rouse(ExecutionContext context) {
    Waiter waiter = context.sleeper;
    if (waiter != null) {
      waiter.wake(Waiter.Outcome.SIGNALLED);
    }
  }

  public static void throwIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
