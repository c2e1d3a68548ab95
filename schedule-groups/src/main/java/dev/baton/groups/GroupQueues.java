package dev.baton.groups;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.StealableChore;
import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.ChoreQueueKind;
import dev.baton.policy.SearchAlgorithm;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A schedule group's work: runnable contexts, lightweight tasks and stealable tasks. */
public final class GroupQueues extends ReadySet.Member implements SearchAlgorithm.Candidate {
  /** As a preferred node: none. */
  public static final int ANYWHERE = -1;

  private static final AtomicReferenceFieldUpdater<GroupQueues, RunnableQueue[]> LANES =
      AtomicReferenceFieldUpdater.newUpdater(GroupQueues.class, RunnableQueue[].class, "lanes");

  public final GroupMeter meter = new GroupMeter();

  final SchedulingRing ring;
  final ChoreQueue fifo;

  /** Workers' own lightweight tasks. Only a ring's default group has any. */
  final ReadySet<LocalQueue> localQueues = new ReadySet<>();

  final ReadySet<ListedStealQueue> stealQueues = new ReadySet<>();

  /** Where any thread queues a runnable context. */
  final RunnableQueue runnables = new RunnableQueue();

  /** That queue, and in a ring's default group one more for each carrier's virtual processor. */
  private volatile RunnableQueue[] lanes = {runnables};

  private final String name;
  private final int preferredNode;

  // The queues that a rotation took from last. Racy, which at worst repeats a turn.
  long lastLocalQueue = ReadySet.BEFORE_ALL;
  long lastStealQueue = ReadySet.BEFORE_ALL;
  int lastKind;
  private int lastLane;

  GroupQueues(String name, SchedulingRing ring, int preferredNode, ChoreQueueKind kind) {
    this.name = name;
    this.ring = ring;
    this.preferredNode = preferredNode;
    this.fifo = ChoreQueue.create(kind);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int node() {
    return ring.node();
  }

  public SchedulingRing ring() {
    return ring;
  }

  /** The node that the program asked for, or {@link #ANYWHERE}. */
  public int preferredNode() {
    return preferredNode;
  }

  /** Queues a lightweight task. The caller then signals. */
  public void offer(Runnable chore) {
    fifo.offer(chore);
    if (!isListed()) {
      StackHeadroom.require();
      ring.groups.list(this);
    }
  }

  /** Shows thieves a queue that has work, or whose owner is about to push. */
  public void list(ListedStealQueue queue) {
    stealQueues.list(queue);
    ring.groups.list(this);
  }

  /** Takes the oldest lightweight task in the FIFO, outside any search. */
  public @Nullable Runnable poll() {
    return fifo.poll();
  }

  /**
   * Queues an unblocked context. The caller then signals. If this throws, no search will find it.
   */
  public void offerRunnable(RunnableContext context) {
    runnables.offer(context);
    try {
      ring.groups.list(this);
    } catch (OutOfMemoryError noRoom) {
      if (context.claim()) {
        throw noRoom;
      }
    }
  }

  /** Adds a queue of runnable contexts that one virtual processor fills and all others can rob. */
  RunnableQueue openLane() {
    RunnableQueue lane = new RunnableQueue();
    RunnableQueue[] before;
    RunnableQueue[] after;
    do {
      before = lanes;
      after = Arrays.copyOf(before, before.length + 1);
      after[before.length] = lane;
    } while (!LANES.compareAndSet(this, before, after));
    return lane;
  }

  /** Claims a runnable context from each lane in turn. */
  @Nullable RunnableContext pollRunnable() {
    RunnableQueue[] all = lanes;
    int last = lastLane;
    for (int step = 1; step <= all.length; step++) {
      int lane = (last + step) % all.length;
      RunnableContext context = all[lane].claim();
      if (context != null) {
        if (lane != last) {
          lastLane = lane;
        }
        return context;
      }
    }
    return null;
  }

  boolean hasRunnable() {
    for (RunnableQueue lane : lanes) {
      if (lane.hasWork()) {
        return true;
      }
    }
    return false;
  }

  /** Steals a task, from the nearest node that has one. */
  @Nullable StealableChore<?> steal(ContextQueues thief, long thiefId, @Nullable ForkGroup within) {
    for (SchedulingRing ring : thief.ring().nearestFirst) {
      for (ListedStealQueue victim : stealQueues.withWork(thiefId)) {
        StealableChore<?> chore = victim.ownerRing == ring ? victim.queue.steal(within) : null;
        if (chore != null) {
          thief.tookFrom(this, victim);
          if (within == null) {
            thief.takeSiblings(this, victim, chore);
          }
          return chore;
        }
      }
    }
    return null;
  }

  /** Estimates, for metrics, how many tasks of both kinds are queued. */
  public long queuedTasks() {
    long tasks = fifo.size();
    for (LocalQueue queue : localQueues.withWork(ReadySet.BEFORE_ALL)) {
      tasks += queue.count(Integer.MAX_VALUE, /* sharedOnly= */ true);
    }
    for (ListedStealQueue listed : stealQueues.withWork(ReadySet.BEFORE_ALL)) {
      tasks += listed.queue.size();
    }
    return tasks;
  }

  public int runnableContexts() {
    return Arrays.stream(lanes).mapToInt(RunnableQueue::size).sum();
  }

  /** Takes the chores that pass a test out of the workers' own queues. */
  public void removeLocalIf(Predicate<Runnable> test, Consumer<Runnable> taker) {
    for (LocalQueue queue = localQueues.after(ReadySet.BEFORE_ALL);
        queue != null;
        queue = localQueues.after(queue.id)) {
      queue.removeIf(test, taker);
    }
  }

  /** Returns a queue of stealable tasks whose owner is not running, if there is one. */
  @Nullable ListedStealQueue findOrphans() {
    for (ListedStealQueue queue : stealQueues.withWork(lastStealQueue)) {
      if (!queue.attended) {
        return queue;
      }
    }
    return null;
  }

  /** Whether it has chores that no running context is going to get to by itself. */
  boolean hasUnattendedChores() {
    return !fifo.isEmpty() || localQueues.hasWork() || findOrphans() != null;
  }

  /**
   * Takes out every lightweight task, and names each queue of tasks that were forked from outside.
   */
  void drain(Consumer<Runnable> taker) {
    for (ListedStealQueue listed : stealQueues.withWork(ReadySet.BEFORE_ALL)) {
      if (listed.outside != null) {
        taker.accept(listed.outside);
      }
    }
    removeLocalIf(chore -> true, taker);
    for (Runnable chore = fifo.poll(); chore != null; chore = fifo.poll()) {
      taker.accept(chore);
    }
  }

  @Override
  boolean hasWork() {
    return hasRunnable() || !fifo.isEmpty() || localQueues.hasWork() || stealQueues.hasWork();
  }

  @Override
  boolean isIdle() {
    return this != ring.defaultGroup() && stealQueues.isEmpty() && fifo.isEmpty() && !hasRunnable();
  }
}
