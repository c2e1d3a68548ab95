package dev.baton.resource;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The right to run on one CPU. It belongs to one scheduler for life, and is the same object each
 * time that scheduler is granted it.
 */
public final class VirtualProcessor {
  // The scheduler moves it between IDLE and ACTIVE, and from RECALLED to RETIRED. The resource
  // manager makes every other move. Where both could move, a CAS decides.
  private static final int RETIRED = 0;
  private static final int IDLE = 1;
  private static final int ACTIVE = 2;
  private static final int RECALLED = 3;

  private static final AtomicIntegerFieldUpdater<VirtualProcessor> STATE =
      AtomicIntegerFieldUpdater.newUpdater(VirtualProcessor.class, "state");

  private final Lease lease;
  private volatile int state = RETIRED;
  private volatile @Nullable Object attachment;

  /** Set around a call of {@code granted}. Only that thread can find itself here. */
  @Nullable Thread predecessor;

  VirtualProcessor(Lease lease) {
    this.lease = lease;
  }

  /** The kernel's number of the CPU. A thread runs there only if its binding pins it. */
  public int cpu() {
    return lease.cpuId;
  }

  /** The NUMA node; always one of {@link SchedulerProxy#nodes()}. */
  public int node() {
    return lease.node;
  }

  /** Whether the holder should release it at the next chore boundary. */
  public boolean isRecalled() {
    return state == RECALLED;
  }

  /**
   * Whether the calling thread, now inside {@link SchedulerClient#granted}, made room for this
   * grant by answering a recall. If so it is about to sleep, and its CPU is the one to wake on.
   */
  public boolean isHandedOver() {
    return predecessor == Thread.currentThread();
  }

  /** What the scheduler has attached, if anything. */
  public @Nullable Object attachment() {
    return attachment;
  }

  /** Attaches the scheduler's own state, which lasts from grant to grant. */
  public void attach(@Nullable Object attachment) {
    this.attachment = attachment;
  }

  @Override
  public String toString() {
    return "VirtualProcessor[CPU " + cpu() + ", node " + node() + "]";
  }

  boolean belongsTo(SchedulerProxy proxy) {
    return lease.owner == proxy;
  }

  /** The CPU's node, which differs from {@link #node} if a cpuset took the policy's nodes away. */
  int physicalNode() {
    return lease.physicalNode;
  }

  long[] nodeMask() {
    return lease.nodeMask;
  }

  boolean isIdle() {
    return state == IDLE;
  }

  boolean isRetired() {
    return state == RETIRED;
  }

  void open(boolean active) {
    state = active ? ACTIVE : IDLE;
  }

  boolean tryActivate() {
    return state == IDLE && STATE.compareAndSet(this, IDLE, ACTIVE);
  }

  /** Fails if it has been recalled, or is not held. */
  boolean tryIdle() {
    return STATE.compareAndSet(this, ACTIVE, IDLE);
  }

  boolean tryAnswerRecall() {
    return STATE.compareAndSet(this, RECALLED, RETIRED);
  }

  /** Takes it if idle, and otherwise asks for it. Returns whether its holder must be told. */
  boolean recall() {
    while (true) {
      int seen = state;
      if (seen == RETIRED || seen == RECALLED) {
        return false;
      }
      if (STATE.compareAndSet(this, seen, seen == IDLE ? RETIRED : RECALLED)) {
        return seen == ACTIVE;
      }
    }
  }
}
