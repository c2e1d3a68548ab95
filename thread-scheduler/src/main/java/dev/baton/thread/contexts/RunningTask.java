package dev.baton.thread.contexts;

import dev.baton.fork.ForkGroup;

/** A future's task while it has a thread: makes sure that its interrupt hits no other task. */
public final class RunningTask {
  public final ForkGroup scope;

  public final Thread thread = Thread.currentThread();

  // Guarded by this.
  private boolean stopped;
  private boolean interrupted;
  private boolean ended;
  private boolean lent;

  public RunningTask(ForkGroup scope) {
    this.scope = scope;
  }

  /** Any thread: interrupts the task, once, and then cancels its waits and groups. */
  public synchronized void stop() {
    if (ended) {
      return;
    }
    stopped = true;
    if (!lent && !interrupted) {
      interrupted = true;
      thread.interrupt();
    }
    scope.cancel();
  }

  /** Keeps the interrupt back while another future's task runs on top of this one. */
  public synchronized void lendThread() {
    lent = true;
  }

  public synchronized void reclaimThread() {
    lent = false;

    if (stopped) {
      stop();
    }
  }

  /** After this, the interrupt is neither on its way nor pending on the thread. */
  public synchronized void end() {
    ended = true;
    if (interrupted) {
      Thread.interrupted();
    }
  }
}
