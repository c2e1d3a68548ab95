package dev.baton.usermode.internal;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.GroupQueues;
import dev.baton.thread.dispatch.CarriedThread;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * One virtual thread that a scheduler carries. To the JDK it is that thread's scheduler, so a
 * request to resume it arrives at {@link #execute} with nothing to look up.
 */
abstract class MountableThread extends CarriedThread implements Executor {

  /** Null, like the group, once the thread has ended. */
  VirtualDriver driver;

  @SuppressWarnings("NullAway.Init") // Set by whoever makes the mountable.
  Thread thread;

  /** Where it queues when it can go on. */
  GroupQueues group;

  /** Null while it is unmounted, or carried without a seat. */
  @Nullable VirtualCarrier carrier;

  /** Made when a task first forks or waits through Baton; a task that only sleeps needs none. */
  volatile @Nullable VirtualContext context;

  /** Whether it is using its carrier's own queues, and so must go on there if it unmounts. */
  boolean bound;

  /** Whether it holds off the scheduler's termination, as all do but an idle carrier's spares. */
  boolean entered;

  /** Whether it is counted as waiting for a lock. */
  private boolean stalled;

  /** Whether it has been counted so during its present chore. */
  boolean hasStalled;

  /** Whether it is in the program's code. Racy, for a close that has run out of time. */
  boolean inTask;

  /** Where its driver keeps it, from its start to its end. */
  BlockSet.@Nullable Block<MountableThread> block;

  private @Nullable Runnable continuation;

  MountableThread(VirtualDriver driver, GroupQueues group) {
    this.driver = driver;
    this.group = group;
  }

  /** The calling thread's mountable, if it has one. */
  static @Nullable MountableThread current() {
    Thread caller = Thread.currentThread();
    return JdkAccess.schedulerOf(caller) instanceof MountableThread own && own.thread == caller
        ? own
        : null;
  }

  static @Nullable VirtualContext currentContext() {
    MountableThread own = current();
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

  /** Leaves it with its carrier, if it has unmounted for lack of a chore. */
  boolean trySpare(VirtualCarrier on) {
    return false;
  }

  /** Called once the thread has ended on a carrier. */
  void ended() {
    driver.forget(this);
    stopCounting();
    leaveScheduler();
  }

  /**
   * The thread refers to this for as long as anyone keeps it, and so does each virtual thread that
   * it started, such as the JDK's pollers. Neither may keep the scheduler.
   */
  @SuppressWarnings("NullAway") // Only a live thread uses them.
  private void leaveScheduler() {
    driver = null;
    group = null;
    context = null;
  }

  @Override
  public final void execute(Runnable requested) {
    if (continuation == null) {
      continuation = requested;
      started();
    } else if (requested == continuation) {
      requestResumption();
    } else {
      // A virtual thread inherits its creator's scheduler. It may outlive this one, as the JDK's
      // own socket pollers do when a task happens to be the first to need them.
      JdkAccess.defaultScheduler().execute(requested);
    }
  }

  @Override
  protected final void wantedWhileMounted() {
    VirtualCarrier waiting = bound ? carrier : null;
    if (waiting != null) {
      LockSupport.unpark(waiting.thread());
    }
  }

  @Override
  protected final void queueToResume() {
    driver.resume(this, group);
  }

  /**
   * Runs the thread until it unmounts.
   *
   * @param on null if the calling platform thread is no worker
   * @return whether it wants to go on at once, in which case the caller must queue it
   */
  final boolean mount(@Nullable VirtualCarrier on) {
    if (!entered) {
      entered = driver.enter(); // Cannot fail: only a spare has not, and its carrier has.
    }
    if (stalled) {
      stalled = false;
      driver.countStalled(false);
    }
    carrier = on;
    VirtualContext used = context;
    if (used != null) {
      if (on != null) {
        on.lendSeatTo(used);
      }
      used.alert();
    }
    runUntilUnbound();
    carrier = null;
    used = context;
    if (used != null) {
      used.unmounted();
    }
    if (on != null) {
      on.unmounted(this);
    }
    return settle(on);
  }

  private void runUntilUnbound() {
    while (true) {
      markMounted();
      runContinuation();
      if (!bound) {
        return;
      }
      while (!isWanted()) {
        LockSupport.park(this); // The watcher treats this as it does any pinned carrier.
        Thread.interrupted();
      }
    }
  }

  private void runContinuation() {
    try {
      requireNonNull(continuation).run();
    } catch (Throwable failure) {
      // What the handler of a dying thread throws comes out here. The JVM ignores such things.
      if (thread.isAlive()) {
        throw failure;
      }
    }
  }

  private boolean settle(@Nullable VirtualCarrier on) {
    if (!thread.isAlive()) {
      ended();
      return false;
    }
    if (on != null && trySpare(on)) {
      return false;
    }
    if (!isWanted() && isLimited() && waitsForLock()) {
      stalled = true;
      hasStalled = true;
      driver.countStalled(true);
    }
    return !tryLetGo();
  }

  /** Whether the scheduler's limits on tasks apply to it. */
  boolean isLimited() {
    return false;
  }

  /** Call while it is unmounted. */
  private boolean waitsForLock() {
    VirtualContext used = context;
    if (used != null && (used.isBlocking() || used.expectsBlocking)) {
      return false;
    }
    Object blocker = LockSupport.getBlocker(thread);
    if (blocker == null) {
      return thread.getState() == Thread.State.BLOCKED;
    }
    if (blocker == used) {
      Waiter waiter = used.waiting;
      return waiter != null && waiter.isContended();
    }
    Class<?> owner = blocker.getClass().getNestHost();
    return Lock.class.isAssignableFrom(owner)
        || ReadWriteLock.class.isAssignableFrom(owner)
        || owner == StampedLock.class;
  }

  /** Stops holding off the termination, and returns whether it was. */
  final boolean stopCounting() {
    if (!entered) {
      return false;
    }
    entered = false;
    driver.exit();
    return true;
  }

  /** Runs a thread that has nothing left to do but end. */
  final void finish() {
    // A mount does nothing while another thread is taking this one's stack trace.
    while (thread.isAlive()) {
      runContinuation();
    }
    driver.forget(this);
    leaveScheduler();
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
    if (driver.scheduler().isStopping()) {
      thread.interrupt();
    }
  }
}
