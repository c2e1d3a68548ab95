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
  @Nullable StealableChore<?> steal(SchedulingRing near, long thiefId, @Nullable ForkGroup within) {
    for (SchedulingRing ring : near.nearestFirst) {
      for (ListedStealQueue victim : stealQueues.withWork(thiefId)) {
        StealableChore<?> chore = victim.ownerRing == ring ? victim.queue.steal(within) : null;
        if (chore != null) {
          return chore;
        }
      }
    }
    return null;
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
