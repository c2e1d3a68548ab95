package dev.baton.usermode.internal;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.StealableChore;
import dev.baton.groups.ContextQueues;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.StackHeadroom;
import dev.baton.spi.Timers;
import dev.baton.thread.dispatch.Assignment;
import dev.baton.thread.dispatch.HomeContext;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How a carried thread forks and waits. It has no seat to pass on: it parks or yields, and its
 * carrier goes on with other work.
 */
final class VirtualContext extends HomeContext implements ContextQueues.Owner {
  /** A failed unmounting has walked the whole stack, so every checkpoint cannot try again. */
  private static final long TOO_DEEP_PAUSE_NANOS = 20_000_000;

  private final MountableThread mountable;
  private final VirtualDriver driver;

  /** For stealable tasks only. Lightweight ones queue with the carrier. */
  private final ContextQueues queues;

  private volatile boolean woken;

  /** When the stack last proved too deep to unmount; zero if it has not. */
  private long tooDeepAt;

  private int unmountings;

  /** Whether it has yielded only for a seat, so that its forked tasks are still its business. */
  private boolean keepsForks;

  VirtualContext(MountableThread mountable) {
    super(mountable.thread, mountable.driver.dispatcher());
    this.mountable = mountable;
    driver = mountable.driver;
    queues = new ContextQueues(this, mountable.group.ring());
    queues.moveTo(mountable.group);
  }

  void beginChore() {
    progress++;
    tooDeepAt = 0;
    queues.moveTo(mountable.group);
  }

  @Override
  protected void moveTo(GroupQueues group) {
    mountable.group = group;
    queues.moveTo(group);
  }

  /** Called by the carrier after each unmounting. */
  void unmounted() {
    unmountings++;
    if (!keepsForks) {
      queues.leave(); // So that searches skip a blocked context.
    }
  }

  // Waiting.

  @Override
  protected void suspend(Waiter waiter, long timeoutNanos) {
    Timers.Timer timer =
        timeoutNanos == Waits.FOREVER
            ? null
            : driver.timers().start(timeoutNanos, waiter.timeout());
    if (waiter.commit()) {
      beginBlock();
      while (!woken) {
        if (!tryUnmount(/* park= */ true)) {
          passSeat();
          JdkAccess.parkMounted();
        }
        waiter.noteInterrupt();
      }
      woken = false;
      endBlock(queues.group(), waiter);
    }
    if (timer != null) {
      timer.stop();
    }
  }

  /**
   * Parks or yields, unless the stack is too deep for the JVM to put on the heap. That takes as
   * little as 512 KB, far less than the policy's stack size, and must not break off a wait.
   */
  @SuppressWarnings("ThreadPriorityCheck") // For a virtual thread it is no mere hint.
  private boolean tryUnmount(boolean park) {
    if (tooDeepAt != 0 && System.nanoTime() - tooDeepAt < TOO_DEEP_PAUSE_NANOS) {
      return false;
    }
    tooDeepAt = 0;
    try {
      if (park) {
        LockSupport.park(this);
      } else {
        Thread.yield();
      }
      return true;
    } catch (StackOverflowError tooDeep) {
      tooDeepAt = System.nanoTime();
      return false;
    }
  }

  @Override
  protected void resume() {
    woken = true; // Before the unpark: suspend() checks it first, so no order loses the wake-up.
    LockSupport.unpark(thread);
  }

  @Override
  public long spinNanos() {
    return 0; // Unmounting costs less than a spin.
  }

  @Override
  public void yieldNow() {
    VirtualCarrier carrier = mountable.carrier;
    if (carrier != null && carrier.hasNothingElseToDo()) {
      return;
    }
    int before = unmountings;
    tryUnmount(/* park= */ false);
    if (unmountings == before) {
      // It is pinned, and may be waiting for the very work that its carrier is kept from.
      StackHeadroom.require();
      passSeat();
    }
  }

  // The carrier's seat.

  @Override
  protected boolean repay() {
    StackHeadroom.require();
    VirtualCarrier carrier = mountable.carrier;
    if (carrier != null && beginSharing(carrier)) {
      try {
        yieldKeepingForks();
      } finally {
        driver.endSharing(queues.group());
      }
    }
    if (!isSeated()) {
      // Only a seated carrier takes it up again. If it cannot unmount, it runs on as overshoot.
      yieldKeepingForks();
    }
    endBlock(queues.group(), null);
    return isSeated();
  }

  /** Left to others, each of its forks could become one more long computation. */
  private void yieldKeepingForks() {
    keepsForks = true;
    try {
      tryUnmount(/* park= */ false);
    } finally {
      keepsForks = false;
      arrive();
    }
  }

  private boolean beginSharing(VirtualCarrier carrier) {
    mountable.bound = true;
    try {
      return carrier.beginSharing(queues.group());
    } finally {
      mountable.bound = false;
    }
  }

  private boolean isSeated() {
    return mountable.carrier != null && mountable.carrier.isSeated();
  }

  /** The body may be a call that holds on to the carrier, such as file I/O or native code. */
  @Override
  protected void stepAside() {
    beginBlock();
    passSeat();
  }

  @Override
  public boolean passSeatTo(Assignment chores) {
    if (driver.isAtContextLimit()) {
      return false;
    }
    VirtualCarrier carrier = mountable.carrier;
    if (carrier != null) {
      carrier.awaited = chores;
    }
    return true;
  }

  private void passSeat() {
    if (mountable.carrier != null) {
      mountable.bound = true;
      try {
        mountable.carrier.stepAside();
      } finally {
        mountable.bound = false;
      }
    }
  }

  @Override
  protected void leave() {} // It is never a guest.

  @Override
  public int cpu() {
    return mountable.carrier == null ? -1 : mountable.carrier.cpu();
  }

  @Override
  public int node() {
    return mountable.carrier == null ? -1 : mountable.carrier.node();
  }

  @Override
  public void requestWatch() {
    driver.requestWatch();
  }

  // The work-stealing queue.

  @Override
  protected void listQueue() {
    if (!queues.isStealQueueListed()) {
      StackHeadroom.require();
      arrive();
      queues.listStealQueue();
    }
  }

  @Override
  public void signalWork() {
    driver.signal(queues.group());
  }

  @Override
  protected @Nullable StealableChore<?> stealWithin(ForkGroup group) {
    arrive();
    return queues.stealWithin(group);
  }

  @Override
  public void stole(GroupQueues group, int tasks, boolean acrossNodes) {
    if (mountable.carrier != null) {
      mountable.carrier.stole(group, tasks, acrossNodes);
    }
  }

  private void arrive() {
    if (mountable.carrier != null) {
      queues.arrive(mountable.carrier.ring());
    }
  }
}
