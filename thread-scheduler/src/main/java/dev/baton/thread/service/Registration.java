package dev.baton.thread.service;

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
public final class Registration extends WeakReference<Watched> implements SchedulerClient {
  /** What to give back once the scheduler has been collected. None of it may refer to that. */
  public volatile @Nullable SchedulerProxy proxy;

  public volatile @Nullable Thread residentThread;

  public final ClockHold clockHold = new ClockHold();

  private volatile @Nullable Watched kept;

  /**
   * Set before the scheduler is let go. Whoever keeps or lists it reads this afterwards and undoes
   * that, or a call that raced with the termination would keep an ended scheduler for good.
   */
  private volatile boolean ended;

  /** Whether the watcher's every look takes it in. */
  private volatile boolean inView = true;

  public Registration(Watched scheduler) {
    super(scheduler, Watcher.COLLECTED);
  }

  /** Call after queuing work that no thread is on its way to. */
  public void keep() {
    keepUntilIdle();
    bringIntoView();
    Watcher.arm();
  }

  /** Call after queuing work, and before asking for a core, which another thread may deliver. */
  public void keepUntilIdle() {
    if (kept == null) {
      kept = get();
      if (ended) {
        kept = null;
      }
    }
  }

  /** A thread has stopped referring to the scheduler, which the watcher may now let go as well. */
  public void noteIdleThread() {
    if (kept != null) {
      Watcher.arm();
    }
  }

  /**
   * Watcher only: returns whether the scheduler was kept. If so the caller looks for work again,
   * which pairs with {@link #keep}: otherwise the collector could take accepted tasks.
   */
  public boolean letGo() {
    if (kept == null) {
      return false;
    }
    kept = null;
    return true;
  }

  /** Watcher only. A scheduler that is idle, or waits for its first core, needs few looks. */
  void noteLook(boolean gaveCause) {
    SchedulerProxy own = proxy;
    boolean seated = own != null && own.active() > 0;
    setInView(seated || (own != null && gaveCause && !own.isRequesting()));
    // Pairs with granted(), which reads the flag after the count has risen: no seat goes unwatched.
    if (!seated && own != null && own.active() > 0) {
      setInView(true);
    }
  }

  private void bringIntoView() {
    if (!inView) {
      setInView(true);
    }
  }

  private void setInView(boolean wanted) {
    try {
      if (wanted) {
        Watcher.IN_VIEW.add(this);
      }
      if (!wanted || ended) {
        Watcher.IN_VIEW.remove(this);
      }
      inView = wanted;
    } catch (OutOfMemoryError noRoom) {
      // Thorough looks take it in all the same.
    }
  }

  public void releaseResources() {
    ended = true;
    kept = null; // The watcher, who would let it go, is about to forget it.
    SchedulerProxy registered = proxy;
    if (registered != null) {
      registered.close();
    }
    clockHold.release();
    LockSupport.unpark(residentThread);
  }

  @Override
  public void granted(VirtualProcessor processor) {
    Watched scheduler = get();
    if (scheduler != null) {
      scheduler.granted(processor);
      bringIntoView();
    }
  }

  @Override
  public void recalled(VirtualProcessor processor) {
    Watched scheduler = get();
    if (scheduler != null) {
      scheduler.recalled(processor);
    }
  }
}
