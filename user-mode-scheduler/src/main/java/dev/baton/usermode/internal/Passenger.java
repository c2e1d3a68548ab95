package dev.baton.usermode.internal;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.Waits;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One virtual thread that a scheduler carries. To the JDK it is that thread's scheduler, so a
 * request to resume it arrives at {@link #execute} with nothing to look up.
 *
 * <p>That request can come before the carrier has returned from the unmounting, and can come twice.
 * The state turns it into at most one entry in a queue, made only when the carrier has let go. So a
 * passenger has one holder at a time, and its plain fields pass from one to the next.
 */
abstract class Passenger implements Executor {
  /** Queued, spare or ended: a request changes nothing. */
  private static final int HELD = 0;

  private static final int MOUNTED = 1;

  /** Mounted, and already asked to resume. */
  private static final int WANTED = 2;

  private static final int BLOCKED = 3;

  private static final AtomicIntegerFieldUpdater<Passenger> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Passenger.class, "state");

  final VirtualCarriage carriage;

  @SuppressWarnings("NullAway.Init") // Set by whoever makes the passenger.
  Thread thread;

  /** Where it queues when it can go on. */
  GroupQueues group;

  /** Null while it is unmounted, or carried without a seat. */
  @Nullable VirtualCarrier carrier;

  /** Made when a task first forks or waits through Baton; a task that only sleeps needs none. */
  volatile @Nullable VirtualContext context;

  /** Whether it is using its carrier's own queues, and so must go on there if it unmounts. */
  boolean bound;

  /** Whether it holds off the scheduler's termination by itself, and not through its carrier. */
  boolean entered;

  private @Nullable Runnable continuation;
  private volatile int state = HELD;

  Passenger(VirtualCarriage carriage, GroupQueues group) {
    this.carriage = carriage;
    this.group = group;
  }

  /** The calling thread's passenger, if it has one. */
  static @Nullable Passenger current() {
    Thread caller = Thread.currentThread();
    return JdkAccess.schedulerOf(caller) instanceof Passenger own && own.thread == caller
        ? own
        : null;
  }

  static @Nullable VirtualContext currentContext() {
    Passenger own = current();
    return own == null ? null : own.createContext();
  }

  private VirtualContext createContext() {
    VirtualContext created = new VirtualContext(this);
    context = created;
    if (carrier != null) {
      carrier.lendSeatTo(created);
    }
    return created;
  }

  /** Called within {@link Thread#start}. */
  abstract void started();

  /** Whether it has unmounted for lack of a chore. */
  abstract boolean isSpare();

  @Override
  public final void execute(Runnable requested) {
    if (continuation == null) {
      continuation = requested;
      started();
    } else if (requested == continuation) {
      resume();
    } else {
      // A virtual thread inherits its creator's scheduler. It may outlive this one, as the JDK's
      // own socket pollers do when a task happens to be the first to need them.
      JdkAccess.defaultScheduler().execute(requested);
    }
  }

  private void resume() {
    for (int seen = state; seen == MOUNTED || seen == BLOCKED; seen = state) {
      if (seen == BLOCKED && STATE.compareAndSet(this, BLOCKED, HELD)) {
        carriage.resume(new RunnableContext(this, group));
        return;
      }
      if (seen == MOUNTED && STATE.compareAndSet(this, MOUNTED, WANTED)) {
        VirtualCarrier waiting = bound ? carrier : null;
        if (waiting != null) {
          LockSupport.unpark(waiting.thread());
        }
        return;
      }
    }
  }

  /**
   * Runs the thread until it unmounts.
   *
   * @param on null if the calling platform thread is no worker
   * @return whether it wants to go on at once, in which case the caller must queue it
   */
  final boolean mount(@Nullable VirtualCarrier on) {
    carrier = on;
    VirtualContext used = context;
    if (used != null && on != null) {
      on.lendSeatTo(used);
    }
    if (used != null) {
      used.alert();
    }
    runUntilUnbound();
    carrier = null;
    used = context;
    if (used != null) {
      used.leaveQueues();
      if (on != null) {
        on.lendSeatTo(null);
      }
    }
    return settle(on);
  }

  private void runUntilUnbound() {
    while (true) {
      state = MOUNTED; // Before the JDK reads its own state, so a request is never lost between.
      requireNonNull(continuation).run();
      if (!bound) {
        return;
      }
      while (state == MOUNTED) {
        LockSupport.park(this); // The watcher treats this as it does any pinned carrier.
        Thread.interrupted();
      }
    }
  }

  private boolean settle(@Nullable VirtualCarrier on) {
    if (on != null && isSpare()) {
      on.addSpare((PooledThread) this);
      stopCounting();
      return false;
    }
    if (!thread.isAlive()) {
      carriage.forget(this);
      stopCounting();
      return false;
    }
    if (!entered) {
      entered = carriage.enter(); // Cannot fail, as the carrier has entered.
    }
    if (STATE.compareAndSet(this, MOUNTED, BLOCKED)) {
      return false;
    }
    state = HELD;
    return true;
  }

  private void stopCounting() {
    if (entered) {
      entered = false;
      carriage.exit();
    }
  }

  /** Runs a thread that has nothing left to do but end. */
  final void finish() {
    // A mount does nothing while another thread is taking this one's stack trace.
    while (thread.isAlive()) {
      requireNonNull(continuation).run();
    }
    carriage.forget(this);
  }

  /** Any thread: interrupts it, and ends a wait that ignores interrupts. */
  final void stop() {
    thread.interrupt();
    VirtualContext used = context;
    if (used != null) {
      Waits.rouse(used);
    }
  }

  /** Pairs with stop(), which follows the flag: whichever comes second interrupts. */
  final void interruptIfStopping() {
    if (carriage.scheduler().isStopping()) {
      thread.interrupt();
    }
  }
}
