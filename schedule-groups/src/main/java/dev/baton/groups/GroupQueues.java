package dev.baton.groups;

import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.groups.fifo.TimedQueue;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SearchAlgorithm;
import dev.baton.waiting.Scope;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A schedule group's work: runnable contexts, lightweight tasks and stealable tasks. */
public final class GroupQueues extends ReadySet.Member implements SearchAlgorithm.Candidate {
  /** As a preferred node: none. */
  public static final int ANYWHERE = -1;

  private static final GroupPolicy DEFAULT_POLICY = GroupPolicy.named("default");

  private static final AtomicReferenceFieldUpdater<GroupQueues, RunnableQueue[]> LANES =
      AtomicReferenceFieldUpdater.newUpdater(GroupQueues.class, RunnableQueue[].class, "lanes");

  public final GroupMeter meter = new GroupMeter();

  /** The program's handle on the group; null for a ring's default group. */
  public final @Nullable Owner owner;

  /** How many of its tasks have shared their virtual processors, and wait to get one back. */
  public final AtomicInteger sharers = new AtomicInteger();

  // The tasks that a limit keeps out of the queues, and since when the oldest. Read racily.
  public int heldTasks;
  public long heldSince;

  final SchedulingRing ring;
  final ChoreQueue fifo;
  final GroupShares.Clock clock = new GroupShares.Clock();

  /** Workers' own lightweight tasks. */
  final ReadySet<LocalQueue> localQueues = new ReadySet<>();

  final ReadySet<ListedStealQueue> stealQueues = new ReadySet<>();

  /** Where any thread queues a runnable context. */
  final RunnableQueue runnables = new RunnableQueue();

  /** That queue, and in a ring's default group one more for each carrier's virtual processor. */
  private volatile RunnableQueue[] lanes = {runnables};

  private final String name;
  private final int preferredNode;

  /** Whether the program has given it a policy. */
  private volatile boolean tenant;

  /** Whether it has ever had work outside its FIFO. Until then a search touches nothing else. */
  volatile boolean beyondFifo;

  /** Lists the group once the heap is full; after that it stays listed. */
  private volatile ReadySet.@Nullable Listing<GroupQueues> reserve;

  /** When a search algorithm was first offered it since it was last served, or zero. Racy. */
  private long offeredAt;

  // What a rotation took from last. Racy, which at worst repeats a turn.
  int lastKind;
  private int lastLane;

  /** What a program knows the group by. */
  public interface Owner {
    /** What the group's tasks are cancelled through. */
    Scope scope();

    /** True from before the scope is cancelled. */
    boolean isCancelled();

    GroupPolicy policy();
  }

  GroupQueues(String name, SchedulingRing ring, int preferredNode, @Nullable Owner owner) {
    this.name = name;
    this.ring = ring;
    this.preferredNode = preferredNode;
    this.owner = owner;
    ChoreQueue chores = ChoreQueue.create(ring.policy.choreQueue());
    fifo = ring.hasAlgorithm ? new TimedQueue(chores) : chores;
    reserve = new ReadySet.Listing<>(ring.groups, this);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int node() {
    return ring.node();
  }

  @Override
  public GroupPolicy policy() {
    return owner == null ? DEFAULT_POLICY : owner.policy();
  }

  @Override
  public int backlog() {
    return fifo.size() + heldTasks;
  }

  @Override
  public long longestWaitNanos() {
    long now = System.nanoTime();
    long offered = offeredAt;
    long queued = fifo instanceof TimedQueue timed ? timed.longestWait(now) : 0;
    // Runnable contexts and forked tasks carry no time.
    long other = offered == 0 ? 0 : now - offered;
    return Math.max(
        Math.max(queued, other), heldTasks == 0 ? 0 : ring.clock.getAsLong() - heldSince);
  }

  void noteOffered() {
    if (offeredAt == 0 && fifo.isEmpty()) {
      offeredAt = System.nanoTime();
    }
  }

  void noteServed() {
    if (offeredAt != 0) {
      offeredAt = 0;
    }
  }

  /** Makes the group a tenant, with a share of the scheduler's time. */
  public void setWeight(int weight) {
    clock.setWeight(weight);
    tenant = true;
    ring.shares.turnOn();
  }

  /** Whether each group's time has to be measured closely, as it decides which goes next. */
  public boolean isWeighed() {
    return ring.shares.isOn();
  }

  public boolean isWithinShare() {
    return !isWeighed() || ring.shares.debtOf(this) < 0;
  }

  /** Counts time for which its tasks have held a virtual processor against its share. */
  public void charge(long nanos) {
    if (isWeighed()) {
      ring.shares.charge(this, nanos);
    }
  }

  /**
   * Others' long tasks must not keep a tenant out. Plain groups may be too many to promise that.
   */
  boolean mayAlwaysStartChore() {
    return (tenant || owner == null) && sharers.get() == 0;
  }

  public SchedulingRing ring() {
    return ring;
  }

  /** The node that the program asked for, or {@link #ANYWHERE}. */
  public int preferredNode() {
    return preferredNode;
  }

  /** Queues a lightweight task. The caller then signals. If this throws, nothing was queued. */
  public void offer(Runnable chore) {
    if (owner != null) {
      StackHeadroom.require();
    } // A default group is always listed.
    fifo.offer(chore);
    enterRing();
  }

  private void enterRing() {
    try {
      ring.groups.list(this);
    } catch (OutOfMemoryError noRoom) {
      ReadySet.Listing<GroupQueues> listing = takeReserve();
      if (listing != null) {
        ring.groups.add(this, listing);
      }
    }
  }

  private synchronized ReadySet.@Nullable Listing<GroupQueues> takeReserve() {
    ReadySet.Listing<GroupQueues> listing = reserve;
    reserve = null;
    return listing;
  }

  private void noteBeyondFifo() {
    if (!beyondFifo) {
      beyondFifo = true;
    }
  }

  /** Shows thieves a queue that has work, or whose owner is about to push. */
  public void list(ListedStealQueue queue) {
    noteBeyondFifo();
    stealQueues.list(queue);
    enterRing();
  }

  void list(LocalQueue queue) {
    noteBeyondFifo();
    localQueues.list(queue);
    enterRing();
  }

  /** Takes the oldest lightweight task in the FIFO, outside any search. */
  public @Nullable Runnable poll() {
    return fifo.poll();
  }

  /** Queues an unblocked context. The caller then signals. */
  public void offerRunnable(RunnableContext context) {
    noteBeyondFifo();
    runnables.offer(context);
    enterRing();
  }

  /** Adds a queue of runnable contexts that one virtual processor fills and all others can rob. */
  RunnableQueue openLane() {
    noteBeyondFifo();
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
    if (!beyondFifo) {
      return null;
    }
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

  /** Returns a local queue with tasks to take, going round from behind the caller's own. */
  @Nullable LocalQueue nextLocalQueue(@Nullable LocalQueue own) {
    return beyondFifo ? localQueues.firstAfter(own, null) : null;
  }

  /** Estimates, for metrics, how many tasks of both kinds are queued or held. */
  public long queuedTasks() {
    long tasks = backlog();
    for (LocalQueue queue : localQueues.members()) {
      tasks += queue.count(Integer.MAX_VALUE, /* sharedOnly= */ true);
    }
    for (ListedStealQueue listed : stealQueues.members()) {
      tasks += listed.queue.size();
    }
    return tasks;
  }

  public int runnableContexts() {
    return Arrays.stream(lanes).mapToInt(RunnableQueue::size).sum();
  }

  /** Takes the chores that pass a test out of the workers' own queues. */
  public void removeLocalIf(Predicate<Runnable> test, Consumer<Runnable> taker) {
    for (LocalQueue queue : localQueues.members()) {
      queue.removeIf(test, taker);
    }
  }

  /** Whether it has chores that no running context is going to get to by itself. */
  boolean hasUnattendedChores() {
    return !fifo.isEmpty()
        || localQueues.hasWork()
        || stealQueues.first(ListedStealQueue.ORPHANED) != null;
  }

  /**
   * Takes out every lightweight task, and names each queue of tasks that were forked from outside.
   */
  void drain(Consumer<Runnable> taker) {
    for (ListedStealQueue listed : stealQueues.members()) {
      if (listed.outside != null && listed.hasWork()) {
        taker.accept(listed.outside);
      }
    }
    drainLightweight(taker);
  }

  public void drainLightweight(Consumer<Runnable> taker) {
    removeLocalIf(chore -> true, taker);
    for (Runnable chore = fifo.poll(); chore != null; chore = fifo.poll()) {
      taker.accept(chore);
    }
  }

  @Override
  boolean hasWork() {
    return !fifo.isEmpty()
        || (beyondFifo && (hasRunnable() || localQueues.hasWork() || stealQueues.hasWork()));
  }

  @Override
  boolean isIdle() {
    return owner != null
        && reserve != null
        && fifo.isEmpty()
        && (!beyondFifo || (localQueues.isEmpty() && stealQueues.isEmpty() && !hasRunnable()));
  }
}
