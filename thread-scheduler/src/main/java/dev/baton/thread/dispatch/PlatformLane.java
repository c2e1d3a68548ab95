package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Spin;
import org.jspecify.annotations.Nullable;

/**
 * A serial scheduler's lane to a resident worker. That queues for a seat as a runnable context
 * does, and never retires: when it is unused it only lets go of its scheduler, and ends with that.
 */
final class PlatformLane extends SerialLane {
  /** Set once its thread has started. */
  private volatile @Nullable Resident resident;

  PlatformLane(Dispatcher dispatcher) {
    super(dispatcher);
  }

  @Override
  public void offer(GroupQueues into, Runnable task) {
    Resident worker = resident;
    if (worker == null) {
      worker = new Resident(dispatcher, dispatcher.pool.nextName());
      dispatcher.pool.startResident(worker);
      resident = worker;
    }
    if (put(into, task)) {
      worker.wake();
    }
  }

  @Override
  public void wakeToEnd() {
    Resident worker = resident;
    // On its own thread it is not waiting, and a termination callback's wait would eat the wake-up.
    if (worker != null && lifecycle.isTerminated() && worker.thread != Thread.currentThread()) {
      worker.context.handOver(null, /* steer= */ false);
    }
  }

  private final class Resident extends Worker {
    private boolean prepared;

    Resident(Dispatcher dispatcher, String name) {
      super(dispatcher, name);
    }

    void wake() {
      lifecycle.enter(); // Cannot fail, as the caller is holding off termination.
      thread.wanted = this;
      context.waits.queue(group(), null);
    }

    @Override
    boolean run() {
      if (!prepared) {
        prepared = true;
        try {
          prepareThread();
        } catch (OutOfMemoryError noRoom) {
          // It runs wherever the kernel puts it, since no other thread can take its place.
        }
      }
      while (!lifecycle.isTerminated()) {
        if (!awaitOffer()) {
          dispatcher.registration.noteIdleThread();
          return true;
        }
        if (!lifecycle.isTerminated()) {
          thread.wanted = null;
          takeOffer();
          serve();
          standDown(null);
        }
      }
      dispatcher.pool.contexts.remove(context);
      return false;
    }

    private void serve() {
      stopSearching();
      do {

        if (!runNextOf(PlatformLane.this)) {
          return;
        }
      } while (canGoOn());
    }

    /** Gets ready for the next task, and returns whether there is one, and a seat for it. */
    private boolean canGoOn() {
      try {
        context.queues.shareRunNext(); // This worker will never run it.
        if (context.isSeated()) {
          context.checkpoint(); // A busy lane must not starve message loops and task groups.
        }
        return context.isSeated()
            && (hasTask()
                || (!dispatcher.proxy.isRequesting()
                    && Spin.until(PlatformLane.this::hasTask, spinBudget.nanos())));
      } catch (OutOfMemoryError noRoom) {
        return false;
      }
    }

    @Override
    void becomeSpare() {
      if (!trySleep()) {
        wake();
      }
    }

    @Override
    boolean tryStopWaiting() {
      return true;
    }
  }
}
