package dev.baton.groups;

import static java.util.Objects.requireNonNull;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.StealableChore;
import dev.baton.fork.WorkStealingQueue;
import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.internal.StackHeadroom;
import org.jspecify.annotations.Nullable;

/**
 * One context's queues, and the schedule group that it works in. The queues are listed with their
 * groups from the first push until the context stops running and thieves have emptied them.
 *
 * <p>Only the context's own thread uses this, except where a method says otherwise.
 */
public final class ContextQueues {
  private static final int SEGMENT_SIZE = 256;
  private static final int BATCH_SIZE = 128;

  /** The context that the queues belong to. */
  public interface Owner {
    WorkStealingQueue queue();

    /** Gives the context a new work-stealing queue, as the old one stays behind with its group. */
    void replaceQueue();

    /** Moves tasks of a stolen one's task group to the context's queue, and returns how many. */
    default int stealSiblings(WorkStealingQueue victim, StealableChore<?> stolen) {
      return 0;
    }

    /** Wakes a searcher, as work has become visible. */
    void signalWork();

    /** Makes sure that the watcher is looking. */
    void requestWatch();

    /** Whether any task of the scheduler waits for the virtual processor that it has shared. */
    default boolean hasSharers() {
      return false;
    }

    /** For metrics: the context has taken tasks from another's queue. */
    default void stole(GroupQueues group, int tasks, boolean acrossNodes) {}

    /** Charges a group for the time that the context has worked in it since it was last charged. */
    default void charge(GroupQueues group) {}

    /** The context's next chore belongs to this group, and its last did not. */
    void enter(GroupQueues group);
  }

  private final Owner owner;
  private final StealBackOff backOff = new StealBackOff();
  private GroupQueues group;

  /** The same, unless it is a default group. */
  private @Nullable GroupQueues programsGroup;

  private SchedulingRing ring;
  private volatile @Nullable ListedStealQueue stealable;
  private boolean justArrived;

  /** The same queue as {@link #sharedLocal} while it is attended; otherwise null. */
  private @Nullable LocalQueue local;

  /** The same again, while the watcher is known to be looking out for it. */
  private @Nullable LocalQueue watched;

  private volatile @Nullable LocalQueue sharedLocal;

  public ContextQueues(Owner owner, SchedulingRing ring) {
    this.owner = owner;
    this.ring = ring;
    this.group = ring.defaultGroup();
  }

  public GroupQueues group() {
    return group;
  }

  /** The ring of the node that the context runs on. */
  public SchedulingRing ring() {
    return ring;
  }

  /** Call when the context starts to run on a virtual processor. */
  public void arrive(SchedulingRing ring) {
    this.ring = ring;
    justArrived = true;
    // The watcher may have stopped meanwhile, so the next push onto either queue must call it.
    watched = null;
    owner.queue().spend();
    setBlocked(false);
  }

  /** Any thread: says whether the context is blocked, so that others must see to its forks. */
  public void setBlocked(boolean blocked) {
    ListedStealQueue forks = stealable;
    if (forks != null && forks.ownerBlocked != blocked) {
      forks.ownerBlocked = blocked;
    }
  }

  /** Whether {@link #listStealQueue} has anything to do. */
  public boolean isStealQueueListed() {
    return stealable != null && stealable.attended;
  }

  /** Call before a push onto the work-stealing queue. */
  public void listStealQueue() {
    if (stealable == null) {
      stealable = new ListedStealQueue(owner.queue(), ring, null);
    }
    stealable.ownerRing = ring;
    stealable.attended = true;
    group.list(stealable);
  }

  /** Steals, for a waiter, a task of the awaited group or of one nested in it. */
  public @Nullable StealableChore<?> stealWithin(@Nullable ForkGroup awaited) {
    return group.steal(this, stealable, awaited);
  }

  /**
   * Gets ready for {@link #pushLocal}, and returns whether a task may go there.
   *
   * @param into the task's group; null for a default one
   */
  public boolean mayPushLocal(@Nullable GroupQueues into) {
    return into == programsGroup
        && (!ring.keepsOrder || overtakesNothing())
        && (watched != null || watchLocal());
  }

  /**
   * Where order is kept, every task in a local queue is older than those in the FIFO. A search
   * algorithm sees only the FIFO's sizes and times, so under one a local queue holds a single task.
   */
  private boolean overtakesNothing() {
    if (group.fifo.isEmpty() && !(ring.hasAlgorithm && local != null && !local.isEmpty())) {
      return true;
    }
    shareRunNext(); // It goes before the task that the caller is about to put in the FIFO.
    return false;
  }

  private boolean watchLocal() {
    watched = attendLocal(group);
    if (watched != null) {
      owner.requestWatch(); // It goes on looking while the context runs and the queue is attended.
    }
    return watched != null;
  }

  /**
   * Makes a lightweight task this context's next.
   *
   * @return whether that showed another to searchers, so that the caller must signal
   */
  @SuppressWarnings("NullAway") // The caller has asked whether it may.
  public boolean pushLocal(Runnable chore) {
    return watched.push(chore);
  }

  public @Nullable Runnable runNext() {
    return local == null ? null : local.peekNext();
  }

  /** Empties the run-next slot if it still holds this chore. */
  public boolean takeBack(Runnable chore) {
    return local != null && local.peekNext() == chore && local.takeNext() != null;
  }

  /** Moves the run-next chore to where searchers look. */
  public void shareRunNext() {
    if (local != null && local.peekNext() != null && local.shareNext()) {
      owner.signalWork();
    }
  }

  /** Any thread: whether a task waits to run next, where no searcher would find it. */
  public boolean hasRunNext() {
    LocalQueue queue = sharedLocal;
    return queue != null && queue.hasHiddenChore();
  }

  /** Any thread: whether the context may be pushing tasks, with no fence before its signals. */
  public boolean isAttended() {
    LocalQueue queue = sharedLocal;
    ListedStealQueue forks = stealable;
    return (queue != null && queue.attended) || (forks != null && forks.attended);
  }

  /** Watcher only: shows searchers the task that waits to run next. The caller then signals. */
  public void revealRunNext() {
    LocalQueue queue = sharedLocal;
    if (queue != null) {
      queue.reveal();
    }
  }

  /** Leaves what is queued to other contexts. The caller then looks for work to signal. */
  public void leave() {
    leaveStealQueue();
    leaveLocal();
  }

  private void leaveLocal() {
    LocalQueue queue = local;
    if (queue != null) {
      queue.shareNext();
      local = null;
      watched = null;
      queue.attended = false;
      ReadySet.delistIfIdle(queue);
    }
  }

  /** Charges the current group, and gives up the local queue if it must make way for others. */
  void keepToShares() {
    owner.charge(group);
    if (local != null && !local.group.isWithinShare() && ring.find(Wanted.WITHIN_SHARE) != null) {
      leaveLocal();
      owner.signalWork();
    }
  }

  private void leaveStealQueue() {
    if (stealable != null && stealable.attended) {
      stealable.queue.spend();
      stealable.attended = false;
      ReadySet.delistIfIdle(stealable);
    }
  }

  /** Call before running a chore of a group, so that what it forks belongs there. */
  public void moveTo(GroupQueues next) {
    if (next == group) {
      return;
    }
    leaveStealQueue();
    if (stealable != null && stealable.hasWork()) {
      try {
        owner.replaceQueue();
      } catch (OutOfMemoryError noRoom) {
        return; // The caller holds a chore, which had better run in the wrong group than never.
      }
    }
    owner.charge(group);
    stealable = null;
    watched = null;
    group = next;
    programsGroup = next.owner == null ? null : next;
    owner.enter(next);
  }

  @Nullable Runnable takeLocal() {
    LocalQueue queue = local;
    if (queue == null) {
      return null;
    }
    Runnable chore = ring.keepsOrder ? queue.takeOldest() : queue.take();
    if (queue.group != group && chore != null) {
      moveTo(queue.group);
    }
    return chore;
  }

  /** Takes a lightweight task from a group, and maybe more to run after it. */
  @Nullable Runnable takeLightweight(GroupQueues from) {
    Runnable own = ring.keepsOrder && local != null && local.group == from ? takeLocal() : null;
    if (own != null) {
      return own;
    }
    boolean queued = !from.fifo.isEmpty();
    LocalQueue victim = queued && !ring.keepsOrder ? null : from.nextLocalQueue(local);
    if (victim == null) {
      // Only a default group may start the tasks of its FIFO out of order, as a batch would.
      return queued && from.owner == null && !ring.keepsOrder && makeRoomForBatch(from)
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
    LocalQueue older = ring.keepsOrder ? from.nextLocalQueue(null) : null;
    return older != null ? takeOneFrom(older) : from.fifo.poll();
  }

  /** Where order is kept: takes the oldest local task, unless it is another source's turn. */
  @Nullable Runnable takeLocalIfAlone() {
    LocalQueue queue = local;
    if (queue == null) {
      return null;
    }
    if (!queue.group.hasRunnable() && !ring.hasWorkBesides(queue.group)) {
      return takeLocal();
    }
    shareRunNext();
    return null;
  }

  /**
   * Lists the local queue, which can run out of memory, before a batch depends on it. A worker that
   * has just woken takes one chore first, since there is often no other.
   */
  private boolean makeRoomForBatch(GroupQueues from) {
    if (!ring.takesBatches) {
      return false;
    }
    if (local == null && justArrived) {
      justArrived = false;
      return false;
    }
    LocalQueue queue = attendLocal(from);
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
    if (tasks > 0 && victim != sharedLocal) {
      owner.stole(victim.group, tasks, victim.group.ring != ring);
    }
  }

  void tookFrom(GroupQueues from, ListedStealQueue victim) {
    if (victim != stealable) {
      owner.stole(from, 1, victim.ownerRing != ring);
    }
  }

  private @Nullable Runnable keepAllButFirst(Runnable[] batch, int count) {
    backOff.took(count);
    if (count > 1) {
      requireNonNull(local).addAll(batch, 1, count);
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
    Runnable chore = from == group ? owner.queue().pop() : null;
    if (chore != null) {
      return chore;
    }
    backOff.beforeTaking();
    return from.steal(this, stealable, null);
  }

  /** For a search: a thief that has robbed a long queue takes more of the same task group. */
  void takeSiblings(GroupQueues from, ListedStealQueue victim, StealableChore<?> stolen) {
    int siblings = 0;
    if (victim != stealable && victim.queue.offersBatch()) {
      moveTo(from);
      siblings = owner.stealSiblings(victim.queue, stolen);
      owner.stole(from, siblings, victim.ownerRing != ring);
    }
    backOff.took(1 + siblings);
  }

  /** Returns the local queue for a group's tasks, or null while it holds another's. */
  private @Nullable LocalQueue attendLocal(GroupQueues served) {
    GroupQueues home = served.owner == null ? ring.defaultGroup() : served;
    if (local != null && local.group != home) {
      if (!local.isEmpty()) {
        return null;
      }
      leaveLocal();
    }
    return local != null ? local : listLocal(home);
  }

  private LocalQueue listLocal(GroupQueues home) {
    StackHeadroom.require();
    LocalQueue queue = sharedLocal;
    if (queue == null || queue.group != home) {
      queue = new LocalQueue(home, SEGMENT_SIZE);
      sharedLocal = queue;
    }
    queue.attended = true;
    home.list(queue);
    local = queue;
    return queue;
  }
}
