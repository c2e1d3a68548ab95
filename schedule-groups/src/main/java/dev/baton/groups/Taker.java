package dev.baton.groups;

import static java.util.Objects.requireNonNull;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.StealableChore;
import dev.baton.groups.fifo.ChoreQueue;
import org.jspecify.annotations.Nullable;

/**
 * How one context takes chores from a group's queues: singly, in batches, or by stealing. Only that
 * context's thread uses it.
 */
final class Taker {
  private static final int BATCH_SIZE = 128;

  private final ContextQueues own;
  private final ContextQueues.Owner owner;
  private final StealBackOff backOff = new StealBackOff();

  /** Whether the context has taken no lightweight task since it got its virtual processor. */
  boolean justArrived;

  Taker(ContextQueues own, ContextQueues.Owner owner) {
    this.own = own;
    this.owner = owner;
  }

  /** Takes a lightweight task from a group, and maybe more to run after it. */
  @Nullable Runnable takeLightweight(GroupQueues from) {
    Runnable older =
        own.ring().keepsOrder && own.local != null && own.local.group == from
            ? own.takeLocal()
            : null;
    if (older != null) {
      return older;
    }
    boolean queued = !from.fifo.isEmpty();
    LocalQueue victim = queued && !own.ring().keepsOrder ? null : from.nextLocalQueue(own.local);
    if (victim == null) {
      // Only a default group may start the tasks of its FIFO out of order, as a batch would.
      return queued && from.owner == null && !own.ring().keepsOrder && makeRoomForBatch(from)
          ? takeBatchFrom(from.fifo)
          : from.fifo.poll();
    }
    return makeRoomForBatch(from) ? takeBatchFrom(victim) : takeOneFrom(victim);
  }

  private @Nullable Runnable takeBatchFrom(ChoreQueue fifo) {
    backOff.beforeTaking();
    Runnable[] batch = new Runnable[BATCH_SIZE];
    return keepAllButFirst(batch, fifo.poll(batch, batch.length));
  }

  private @Nullable Runnable takeBatchFrom(LocalQueue victim) {
    backOff.beforeTaking();
    Runnable[] batch = new Runnable[BATCH_SIZE];
    int count = victim.stealHalf(batch);
    tookFrom(victim, count);
    return keepAllButFirst(batch, count);
  }

  /** Where order is kept, the local queues' tasks go first. */
  @Nullable Runnable takeFromFifo(GroupQueues from) {
    LocalQueue older = own.ring().keepsOrder ? from.nextLocalQueue(null) : null;
    return older != null ? takeOneFrom(older) : from.fifo.poll();
  }

  /**
   * Lists the local queue, which can run out of memory, before a batch depends on it. A worker that
   * has just woken takes one chore first, since there is often no other.
   */
  private boolean makeRoomForBatch(GroupQueues from) {
    if (!own.ring().takesBatches) {
      return false;
    }
    if (own.local == null && justArrived) {
      justArrived = false;
      return false;
    }
    LocalQueue queue = own.attendLocal(from);
    if (queue == null) {
      return false;
    }
    queue.reserve(BATCH_SIZE);
    return queue.isShort(); // At the end of a long one, a batch would wait longer than where it is.
  }

  @Nullable Runnable takeOneFrom(LocalQueue victim) {
    Runnable chore = victim.poll();
    tookFrom(victim, chore == null ? 0 : 1);
    return chore;
  }

  private void tookFrom(LocalQueue victim, int tasks) {
    if (tasks > 0 && victim != own.sharedLocal) {
      owner.stole(victim.group, tasks, victim.group.ring != own.ring());
    }
  }

  private @Nullable Runnable keepAllButFirst(Runnable[] batch, int count) {
    backOff.took(count);
    if (count > 1) {
      requireNonNull(own.local).addAll(batch, 1, count);
      owner.signalWork(); // A searcher may have given up while the batch was in neither queue.
    }
    return count == 0 ? null : batch[0];
  }

  /**
   * Whether to leave a queue to its owner. While tasks take turns for lack of cores, stealing from
   * one of them would only make another.
   */
  boolean leavesAlone(ListedStealQueue victim) {
    return !victim.isOrphaned() && owner.hasSharers();
  }

  /** Steals a task whose forker is not running, and so will not run it either. */
  @Nullable Runnable takeOrphan(GroupQueues from) {
    ListedStealQueue victim = from.stealQueues.takeTurn(ListedStealQueue.ORPHANED);
    return victim == null ? null : stealOne(from, victim);
  }

  @Nullable Runnable stealOne(GroupQueues from, ListedStealQueue victim) {
    Runnable chore = victim.queue.steal(null);
    if (chore != null) {
      tookFrom(from, victim);
    }
    return chore;
  }

  /** Takes this context's newest stealable task in a group, or else another's oldest. */
  @Nullable Runnable takeStealable(GroupQueues from) {
    Runnable chore = from == own.group() ? owner.queue().pop() : null;
    if (chore != null) {
      return chore;
    }
    backOff.beforeTaking();
    return steal(from, null);
  }

  /** For a search: a thief that has robbed a long queue takes more of the same task group. */
  private void takeSiblings(GroupQueues from, ListedStealQueue victim, StealableChore<?> stolen) {
    int siblings = 0;
    if (victim != own.stealable && victim.queue.offersBatch()) {
      own.moveTo(from);
      siblings = owner.stealSiblings(victim.queue, stolen);
      owner.stole(from, siblings, victim.ownerRing != own.ring());
    }
    backOff.took(1 + siblings);
  }

  private void tookFrom(GroupQueues from, ListedStealQueue victim) {
    if (victim != own.stealable) {
      owner.stole(from, 1, victim.ownerRing != own.ring());
    }
  }

  /**
   * Steals a task, from the nearest node that has one. Thieves start behind their own queues, and
   * so spread out.
   */
  @Nullable StealableChore<?> steal(GroupQueues from, @Nullable ForkGroup within) {
    for (SchedulingRing ring : own.ring().nearestFirst) {
      ReadySet<ListedStealQueue>.Lap lap = from.stealQueues.lapAfter(own.stealable);
      for (ListedStealQueue victim = lap.next(); victim != null; victim = lap.next()) {
        StealableChore<?> chore = victim.ownerRing == ring ? victim.queue.steal(within) : null;
        if (chore != null) {
          tookFrom(from, victim);
          if (within == null) {
            takeSiblings(from, victim, chore);
          }
          return chore;
        }
      }
    }
    return null;
  }
}
