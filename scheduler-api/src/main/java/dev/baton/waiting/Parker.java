package dev.baton.waiting;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Puts one thread to sleep. A seam, because a model checker cannot see a lost unpark. */
public class Parker {
  private final Thread thread;

  /** The context of an outside thread, which a dump finds through the thread's blocker. */
  public @Nullable ExecutionContext outsider;

  public Parker(Thread thread) {
    this.thread = thread;
  }

  /** May return early. {@link Waits#FOREVER} sets no timer. */
  public void park(long nanos) {
    if (nanos == Waits.FOREVER) {
      LockSupport.park(this);
    } else {
      LockSupport.parkNanos(this, nanos);
    }
  }

  public void unpark() {
    LockSupport.unpark(thread);
  }
}
