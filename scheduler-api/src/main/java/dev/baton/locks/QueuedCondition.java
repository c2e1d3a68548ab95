package dev.baton.locks;

import dev.baton.Context.BlockingCall;
import dev.baton.fork.Scopes;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.Date;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** A condition of a cooperative lock. However a wait ends, the lock is held again first. */
@SuppressWarnings("WaitNotInLoop") // The callers loop.
final class QueuedCondition implements Condition {
  private static final class Sleeper {
    final WaitList waiters = new WaitList("a signal on a condition");
    volatile boolean signalled;
  }

  private final QueuedLock lock;

  /** Guarded by the lock. */
  private final Set<Sleeper> sleepers = new LinkedHashSet<>();

  QueuedCondition(QueuedLock lock) {
    this.lock = lock;
  }

  @Override
  public void await() throws InterruptedException {
    await(Waits.FOREVER, TimeUnit.NANOSECONDS);
  }

  @Override
  public boolean await(long time, TimeUnit unit) throws InterruptedException {
    Waits.throwIfInterrupted();
    Sleeper sleeper = new Sleeper();
    return unlocked(
        sleeper,
        () -> Waits.until(() -> sleeper.signalled, List.of(sleeper.waiters), unit.toNanos(time)));
  }

  @Override
  public void awaitUninterruptibly() {
    Sleeper sleeper = new Sleeper();
    unlocked(
        sleeper,
        () ->
            Waits.untilUninterruptibly(
                () -> sleeper.signalled, List.of(sleeper.waiters), Waits.FOREVER));
  }

  @Override
  public long awaitNanos(long nanos) throws InterruptedException {
    Deadline deadline = new Deadline(nanos);
    await(nanos, TimeUnit.NANOSECONDS);
    return deadline.nanosLeft();
  }

  @Override
  @SuppressWarnings("JavaUtilDate") // The interface's choice.
  public boolean awaitUntil(Date deadline) throws InterruptedException {
    Host home = ExecutionContext.current().home;
    long now = home == null ? System.currentTimeMillis() : home.timers().currentTimeMillis();
    return await(Math.max(deadline.getTime(), 0) - now, TimeUnit.MILLISECONDS);
  }

  private <X extends Exception> boolean unlocked(Sleeper sleeper, BlockingCall<Boolean, X> wait)
      throws X {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      lock.checkHeld();
      sleepers.add(sleeper);
      lock.unlock();
      boolean returned = false;
      try {
        wait.call();
        returned = true;
      } finally {
        Scopes.shielded(
            () -> {
              lock.lock();
              return lock;
            });
        if (!sleepers.remove(sleeper) && !returned) {
          signal(); // The signal that this wait got would otherwise be lost with it.
        }
      }
      return sleeper.signalled;
    }
  }

  @Override
  public void signal() {
    wake(1);
  }

  @Override
  public void signalAll() {
    wake(Integer.MAX_VALUE);
  }

  private void wake(int most) {
    StackHeadroom.require();
    lock.checkHeld();
    Iterator<Sleeper> oldestFirst = sleepers.iterator();
    for (int woken = 0; woken < most && oldestFirst.hasNext(); woken++) {
      Sleeper sleeper = oldestFirst.next();
      oldestFirst.remove();
      sleeper.signalled = true;
      sleeper.waiters.wakeAll();
    }
  }
}
