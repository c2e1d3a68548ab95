package dev.baton.waiting;

import dev.baton.Context;
import dev.baton.internal.StackHeadroom;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The permit behind {@link Context#block} and {@link Context#unblock}, which no other wait uses.
 */
public final class BlockToken implements Context {
  private static final int BLOCKED = -1;
  private static final int UNBLOCKED_EARLY = 1;

  private final Thread thread;
  private final WaitList waiters = new WaitList("Context.unblock");

  /** Unblocks minus blocks. */
  private final AtomicInteger balance;

  /** Keeps an outside thread's context, so that the thread blocks on this token and no new one. */
  @SuppressWarnings("UnusedVariable")
  private final @Nullable OutsideContext outsider;

  BlockToken(Thread thread, AtomicInteger balance, @Nullable OutsideContext outsider) {
    this.thread = thread;
    this.balance = balance;
    this.outsider = outsider;
  }

  public void block() throws InterruptedException {
    StackHeadroom.require();
    balance.decrementAndGet();
    try {
      Waits.until(() -> !isBlocked(), List.of(waiters), Waits.FOREVER);
    } catch (InterruptedException | RuntimeException | Error abort) {
      if (balance.compareAndSet(BLOCKED, 0) || abort instanceof Error) {
        throw abort;
      }
      // An unblock came at the same moment, and must not be lost.
      if (abort instanceof InterruptedException) {
        thread.interrupt();
      }
    }
  }

  @Override
  public void unblock() {
    // A later chore on the same thread is another context.
    if (thread == Thread.currentThread() && ExecutionContext.current().token() == this) {
      throw new IllegalStateException("A context cannot unblock itself");
    }
    StackHeadroom.require();
    if (balance.getAndUpdate(seen -> Math.min(seen + 1, UNBLOCKED_EARLY)) == UNBLOCKED_EARLY) {
      throw new IllegalStateException(
          "The context was unblocked twice without blocking in between");
    }
    waiters.wakeAll();
  }

  @Override
  public boolean isBlocked() {
    return balance.get() == BLOCKED;
  }

  @Override
  public String toString() {
    return "Context[" + thread.getName() + "]";
  }
}
