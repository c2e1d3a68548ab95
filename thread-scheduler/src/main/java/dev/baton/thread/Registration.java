package dev.baton.thread;

import dev.baton.internal.Timers;
import dev.baton.resource.SchedulerClient;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.VirtualProcessor;
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How the watcher and the resource manager know a scheduler: weakly, so that an idle one which the
 * program has dropped is collected. A busy one is kept by its threads and its alarms, or, if its
 * work is waiting for a core or a thread, by {@link #keep}.
 */
final class Registration extends WeakReference<ThreadScheduler> implements SchedulerClient {
  /** What to give back once the scheduler has been collected. None of it may refer to that. */
  volatile @Nullable SchedulerProxy proxy;

  volatile @Nullable Thread residentThread;

  private Timers.@Nullable Timer clockHold;

  private volatile @Nullable ThreadScheduler kept;

  Registration(ThreadScheduler scheduler) {
    super(scheduler, Watcher.COLLECTED);
  }

  /** Call after queuing work that no thread is on its way to. */
  void keep() {
    keepUntilIdle();
    Watcher.arm();
  }

  /** Call after queuing work, and before asking for a core, which another thread may deliver. */
  void keepUntilIdle() {
    if (kept == null) {
      kept = get();
    }
  }

  /** A thread has stopped referring to the scheduler, which the watcher may now let go as well. */
  void noteIdleThread() {
    if (kept != null) {
      Watcher.arm();
    }
  }

  /**
   * Watcher only: returns whether the scheduler was kept. If so the caller looks for work again,
   * which pairs with {@link #keep}: otherwise the collector could take accepted tasks.
   */
  boolean letGo() {
    if (kept == null) {
      return false;
    }
    kept = null;
    return true;
  }

  void releaseResources() {
    SchedulerProxy registered = proxy;
    if (registered != null) {
      registered.close();
    }
    releaseClock();
    LockSupport.unpark(residentThread);
  }

  synchronized void holdClock(Timers.Timer hold) {
    clockHold = hold;
  }

  synchronized void releaseClock() {
    if (clockHold != null) {
      clockHold.stop();
      clockHold = null;
    }
  }

  @Override
  public void granted(VirtualProcessor processor) {
    ThreadScheduler scheduler = get();
    if (scheduler != null) {
      scheduler.dispatcher.granted(processor);
    }
  }

  @Override
  public void recalled(VirtualProcessor processor) {
    ThreadScheduler scheduler = get();
    if (scheduler != null) {
      scheduler.dispatcher.recalled(processor);
    }
  }
}
