package dev.baton.thread;

import dev.baton.internal.ForkGroup;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A future's task while it has a thread: makes sure that its interrupt hits no other task. */
final class RunningTask {
  final ForkGroup scope;

  final Thread thread = Thread.currentThread();

  // Guarded by this.
  private boolean stopped;
  private boolean interrupted;
  private boolean ended;
  private boolean lent;
  private @Nullable Future<?> dependant;

  RunningTask(ForkGroup scope) {
    this.scope = scope;
  }

  /** Any thread: interrupts the task, once, and then cancels its waits and groups. */
  synchronized void stop() {
    if (ended) {
      return;
    }
    stopped = true;
    if (!lent && !interrupted) {
      interrupted = true;
      thread.interrupt();
    } else if (dependant != null) {
      dependant.cancel(true);
    }
    scope.cancel();
  }

  /**
   * Keeps the interrupt back while another future's task runs on top of this one.
   *
   * @param stoppedToo that future, if stopping this task is to cancel it
   */
  synchronized void lendThread(@Nullable Future<?> stoppedToo) {
    lent = true;
    dependant = stoppedToo;
  }

  synchronized void reclaimThread() {
    lent = false;
    dependant = null;
    if (stopped) {
      stop();
    }
  }

  /** After this, the interrupt is neither on its way nor pending on the thread. */
  synchronized void end() {
    ended = true;
    if (interrupted) {
      Thread.interrupted();
    }
  }
}
