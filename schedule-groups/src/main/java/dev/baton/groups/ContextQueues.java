package dev.baton.groups;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.StealableChore;
import dev.baton.fork.WorkStealingQueue;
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
  final Taker taker;
  private GroupQueues group;

  /** The same, unless it is a default group. */
  private @Nullable GroupQueues programsGroup;

  private SchedulingRing ring;
  volatile @Nullable ListedStealQueue stealable;

  /** The same queue as {@link #sharedLocal} while it is attended; otherwise null. */
  @Nullable LocalQueue local;

  /** The same again, while the watcher is known to be looking out for it. */
  private @Nullable LocalQueue watched;

  volatile @Nullable LocalQueue sharedLocal;

  public ContextQueues(Owner owner, SchedulingRing ring) {
    this.owner = owner;
    this.taker = new Taker(this, owner);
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
    taker.justArrived = true;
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
    return taker.steal(group, awaited);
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

  /** Any thread: shows searchers the task that waits to run next. The caller then signals. */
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

  /** Returns the local queue for a group's tasks, or null while it holds another's. */
  @Nullable LocalQueue attendLocal(GroupQueues served) {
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
