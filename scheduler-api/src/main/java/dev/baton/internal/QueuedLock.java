package dev.baton.internal;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** One side, shared or exclusive, of a {@link LockQueue}. */
public final class QueuedLock implements Lock {
  private final LockQueue queue;
  private final boolean shared;

  public QueuedLock(LockQueue queue, boolean shared) {
    this.queue = queue;
    this.shared = shared;
  }

  /** A way to wait for a claim. */
  private interface ClaimWait<X extends Exception> {
    boolean until(LockQueue.Claim claim) throws X;
  }

  @Override
  public void lock() {
    acquire(
        Waits.FOREVER,
        claim ->
            Waits.untilUninterruptibly(() -> claim.granted, List.of(claim.waiters), Waits.FOREVER));
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    tryLock(Waits.FOREVER, TimeUnit.NANOSECONDS);
  }

  @Override
  public boolean tryLock() {
    return acquire(0, claim -> false);
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    Waits.throwIfInterrupted();
    long nanos = unit.toNanos(time);
    return acquire(nanos, claim -> Waits.until(() -> claim.granted, List.of(claim.waiters), nanos));
  }

  private <X extends Exception> boolean acquire(long timeoutNanos, ClaimWait<X> wait) throws X {
    StackHeadroom.require();
    LockQueue.Claim claim = queue.claim(shared, timeoutNanos);
    boolean acquired = false;
    try {
      acquired = claim.granted || wait.until(claim);
      return acquired;
    } finally {
      if (!acquired) {
        queue.withdraw(claim);
      }
    }
  }

  /** Needs no check of the stack's headroom: taking the lock made one, at about this depth. */
  @Override
  public void unlock() {
    queue.withdraw(queue.held(shared));
  }

  void checkHeld() {
    queue.held(shared);
  }

  @Override
  public Condition newCondition() {
    if (shared) {
      throw new UnsupportedOperationException("A read lock has no conditions");
    }
    return new QueuedCondition(this);
  }
}
