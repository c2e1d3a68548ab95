package dev.baton.locks;

import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;

/** One side, shared or exclusive, of a {@link LockQueue}. */
public final class QueuedLock implements Lock {
  /** A few microseconds: most locks are free again by then, and queuing costs as much. */
  private static final int MOST_BACK_OFFS = 3;

  private final LockQueue queue;
  private final LockWord word;
  private final boolean shared;

  public QueuedLock(LockQueue queue, boolean shared) {
    this.queue = queue;
    this.word = queue.word;
    this.shared = shared;
  }

  /** One of the methods of {@link Waits}. */
  private interface Wait<X extends Exception> {
    boolean until(BooleanSupplier condition, List<WaitList> lists, long timeoutNanos) throws X;
  }

  @Override
  public void lock() {
    acquire(Waits.FOREVER, Waits::untilUninterruptibly);
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    tryLock(Waits.FOREVER, TimeUnit.NANOSECONDS);
  }

  @Override
  public boolean tryLock() {
    return acquire(0, Waits::untilUninterruptibly);
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    Waits.throwIfInterrupted();
    return acquire(unit.toNanos(time), Waits::until);
  }

  private <X extends Exception> boolean acquire(long timeoutNanos, Wait<X> wait) throws X {
    StackHeadroom.require();
    ExecutionContext.offerSwitch();
    ExecutionContext context = ExecutionContext.current();
    return word.tryTake(context, shared) || contend(context, timeoutNanos, wait);
  }

  private <X extends Exception> boolean contend(
      ExecutionContext context, long timeoutNanos, Wait<X> wait) throws X {
    for (int losses = 0; losses < MOST_BACK_OFFS && timeoutNanos > 0; losses++) {
      if (word.isClosed() && queue.claim(context, shared, 0).granted) {
        return true;
      }
      Spin.backOff(losses);
      if (word.tryTake(context, shared)) {
        return true;
      }
    }
    LockQueue.Claim claim = queue.claim(context, shared, timeoutNanos);
    boolean acquired = false;
    try {
      acquired = claim.granted || (timeoutNanos > 0 && awaitTurn(claim, timeoutNanos, wait));
      return acquired;
    } finally {
      if (!acquired) {
        queue.withdraw(claim);
      }
    }
  }

  private <X extends Exception> boolean awaitTurn(
      LockQueue.Claim claim, long timeoutNanos, Wait<X> wait) throws X {
    Deadline deadline = new Deadline(timeoutNanos);
    while (wait.until(claim::isCalled, List.of(claim.waiters), deadline.nanosLeft())) {
      if (queue.answer(claim)) {
        return true;
      }
    }
    return false;
  }

  /** Needs no check of the stack's headroom: taking the lock made one, at about this depth. */
  @Override
  public void unlock() {
    ExecutionContext context = ExecutionContext.current();
    if (!word.tryRelease(context, shared)) {
      queue.withdraw(queue.held(context, shared));
    }
  }

  void checkHeld() {
    ExecutionContext context = ExecutionContext.current();
    if (!word.isHeldBy(context, shared)) {
      queue.held(context, shared);
    }
  }

  @Override
  public Condition newCondition() {
    if (shared) {
      throw new UnsupportedOperationException("A read lock has no conditions");
    }
    return new QueuedCondition(this);
  }
}
