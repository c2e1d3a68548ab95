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

    /** For metrics: the context's next chore belongs to another group than this. */
    default void leaving(GroupQueues group) {}
  }

  private final Owner owner;
  private final StealBackOff backOff = new StealBackOff();
  private GroupQueues group;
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
    return group.steal(this, thiefId(), awaited);
  }

  /**
   * Makes a lightweight task this context's next.
   *
   * @return whether that showed another to searchers, so that the caller must signal
   */
  public boolean pushLocal(Runnable chore) {
    return (watched != null ? watched : watchLocal()).push(chore);
  }

  private LocalQueue watchLocal() {
    LocalQueue queue = attendLocal();
    owner.requestWatch(); // It goes on looking while the context runs and the queue is attended.
    watched = queue;
    return queue;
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
    LocalQueue queue = local;
    if (queue != null) {
      queue.shareNext();
      local = null;
      watched = null;
      queue.attended = false;
      tryDelist(queue.group.localQueues, queue);
    }
  }

  private void leaveStealQueue() {
    if (stealable != null && stealable.attended) {
      stealable.queue.spend();
      stealable.attended = false;
      tryDelist(group.stealQueues, stealable);
    }
  }

  private static void tryDelist(ReadySet<?> ready, ReadySet.Member queue) {
    try {
      ready.delistIfIdle(queue);
    } catch (OutOfMemoryError noRoom) {
      // An idle queue that stays listed only costs searches a look.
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
    owner.leaving(group);
    stealable = null;
    group = next;
  }

  @Nullable Runnable takeLocal() {
    LocalQueue queue = local;
    if (queue == null) {
      return null;
    }
    Runnable chore = queue.take();
    if (queue.group != group && chore != null) {
      moveTo(queue.group);
    }
    return chore;
  }

  /** Takes a lightweight task from a group, and maybe more to run after it. */
  @Nullable Runnable takeLightweight(GroupQueues from, boolean inBatches) {
    // A batch joins this ring's default group, so other groups give one chore at a time.
    if (!inBatches || from != from.ring.defaultGroup() || !makeRoomForBatch()) {
      Runnable chore = from.fifo.poll();
      LocalQueue victim = chore == null ? from.localQueues.nextWithWork(thiefId()) : null;
      return victim == null ? chore : takeOneFrom(victim);
    }
    if (!from.fifo.isEmpty()) {
      backOff.beforeTaking();
      Runnable[] batch = new Runnable[BATCH_SIZE];
      return keepAllButFirst(batch, from.fifo.poll(batch, batch.length));
    }
    LocalQueue victim = from.localQueues.nextWithWork(local == null ? thiefId() : local.id);
    if (victim == null) {
      return null;
    }
    backOff.beforeTaking();
    Runnable[] batch = new Runnable[BATCH_SIZE];
    int count = victim.stealHalf(batch);
    tookFrom(victim, count);
    return keepAllButFirst(batch, count);
  }

  /**
   * Lists the local queue, which can run out of memory, before a batch depends on it. A worker that
   * has just woken takes one chore first, since there is often no other.
   */
  private boolean makeRoomForBatch() {
    if (local == null && justArrived) {
      justArrived = false;
      return false;
    }
    LocalQueue queue = attendLocal();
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
      LocalQueue queue = attendLocal();
      queue.addAll(batch, 1, count);
      owner.signalWork(); // A searcher may have given up while the batch was in neither queue.
    }
    return count == 0 ? null : batch[0];
  }

  /**
   * Whether to leave a queue to its owner. While tasks take turns for lack of cores, stealing from
   * one of them would only make another.
   */
  boolean leavesAlone(ListedStealQueue victim) {
    return victim.attended && owner.hasSharers();
  }

  /** Steals a task whose forker is not running, and so will not run it either. */
  @Nullable Runnable takeOrphan(GroupQueues from) {
    ListedStealQueue victim = from.findOrphans();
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
    return from.steal(this, thiefId(), null);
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

  /** Where this context starts among its victims, so that thieves spread out. */
  private long thiefId() {
    return stealable == null ? ReadySet.BEFORE_ALL : stealable.id;
  }

  private LocalQueue attendLocal() {
    LocalQueue queue = local;
    return queue != null ? queue : listLocal();
  }

  private LocalQueue listLocal() {
    StackHeadroom.require();
    LocalQueue queue = sharedLocal;
    if (queue == null || queue.group != ring.defaultGroup()) {
      queue = new LocalQueue(ring.defaultGroup(), SEGMENT_SIZE);
      sharedLocal = queue;
    }
    queue.attended = true;
    queue.group.localQueues.list(queue);
    local = queue;
    return queue;
  }
}
