package dev.baton.groups;

import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.internal.ForkGroup;
import dev.baton.internal.StackHeadroom;
import dev.baton.internal.StealableChore;
import dev.baton.policy.ChoreQueueKind;
import dev.baton.policy.SearchAlgorithm;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A schedule group's work: runnable contexts, lightweight tasks and stealable tasks. */
public final class GroupQueues extends Roster.Member implements SearchAlgorithm.Candidate {
  /** As a preferred node: none. */
  public static final int ANYWHERE = -1;

  public final GroupMeter meter = new GroupMeter();

  final SchedulingRing ring;
  final ChoreQueue fifo;

  /** Workers' own lightweight tasks. Only a ring's default group has any. */
  final Roster<LocalQueue> localQueues = new Roster<>();

  final Roster<ListedStealQueue> stealQueues = new Roster<>();

  private final Queue<RunnableContext> runnables = new ConcurrentLinkedQueue<>();
  private final String name;
  private final int preferredNode;

  // The queues that a rotation took from last. Racy, which at worst repeats a turn.
  long lastLocalQueue = Roster.BEFORE_ALL;
  long lastStealQueue = Roster.BEFORE_ALL;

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

  /** Takes the oldest lightweight task in the FIFO, outside any search. */
  public @Nullable Runnable poll() {
    return fifo.poll();
  }

  /** Queues an unblocked context. The caller then signals. */
  public void offerRunnable(RunnableContext context) {
    runnables.add(context);
    ring.groups.list(this);
  }

  @Nullable RunnableContext pollRunnable() {
    RunnableContext context = runnables.poll();
    while (context != null && !context.claim()) {
      context = runnables.poll();
    }
    return context;
  }

  boolean hasRunnable() {
    RunnableContext first = runnables.peek();
    while (first != null && first.isClaimed()) {
      runnables.remove(first);
      first = runnables.peek();
    }
    return first != null;
  }

  /** Steals a task, from the nearest node that has one. */
  @Nullable StealableChore<?> steal(ContextQueues thief, long thiefId, @Nullable ForkGroup within) {
    for (SchedulingRing ring : thief.ring().nearestFirst) {
      for (ListedStealQueue victim : stealQueues.withWork(thiefId)) {
        StealableChore<?> chore = victim.ownerRing == ring ? victim.queue.steal(within) : null;
        if (chore != null) {
          thief.tookFrom(this, victim);
          return chore;
        }
      }
    }
    return null;
  }

  /** Estimates, for metrics, how many tasks of both kinds are queued. */
  public long queuedTasks() {
    long tasks = fifo.size();
    for (LocalQueue queue : localQueues.withWork(Roster.BEFORE_ALL)) {
      tasks += queue.ring.size();
    }
    for (ListedStealQueue listed : stealQueues.withWork(Roster.BEFORE_ALL)) {
      tasks += listed.queue.size();
    }
    return tasks;
  }

  public int runnableContexts() {
    return (int) runnables.stream().filter(context -> !context.isClaimed()).count();
  }

  /** Takes out every lightweight task. */
  void drain(Consumer<Runnable> taker) {
    for (LocalQueue queue = localQueues.after(Roster.BEFORE_ALL);
        queue != null;
        queue = localQueues.after(queue.id)) {
      queue.drain(taker);
    }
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
