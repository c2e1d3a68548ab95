package dev.baton.thread.dispatch;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.StealableChore;
import dev.baton.groups.ContextQueues;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.groups.Stride;
import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.ThreadBinding;
import dev.baton.thread.recording.Recording;
import dev.baton.thread.service.Watcher;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waiter;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The context of a worker, or of a guest: its seat and its queues. {@link SeatWaits} has how it
 * goes without the seat in the middle of a task.
 *
 * <p>The seat is a permit. The {@link Watcher} may take it from a thread that is blocked and does
 * not know; that thread runs on as overshoot until its next checkpoint.
 */
public final class WorkerContext extends HomeContext implements ContextQueues.Owner {
  private static final AtomicReferenceFieldUpdater<WorkerContext, Seat> SEAT =
      AtomicReferenceFieldUpdater.newUpdater(WorkerContext.class, Seat.class, "seat");

  private static final AtomicIntegerFieldUpdater<WorkerContext> STALLED =
      AtomicIntegerFieldUpdater.newUpdater(WorkerContext.class, "stalled");

  public final ContextQueues queues;
  public final Observation observation = new Observation();
  public final BusyTime busyTime = new BusyTime();

  /** The context that this one's thread is carrying, which depends on the same seat. */
  public volatile @Nullable HomeContext carried;

  // For metrics, dumps and recordings, whose racy reads may only be late.
  public boolean idle = true;
  public boolean asleep;
  boolean inTask;
  public long unseatedAt;
  @Nullable Class<?> recordedTask;

  /** Whether its next own task may have to be {@link Timed}, whatever its stride says. */
  boolean sampleDue;

  /** Held by whoever is revoking its seat. */
  final AtomicBoolean revoking = new AtomicBoolean();

  /** Whether another worker started the last future that this context waited for. */
  private boolean lastStartedElsewhere;

  private final Stride stride = new Stride();

  final WakeUp wakeUp;
  final SeatWaits waits;
  private volatile @Nullable Seat seat;
  private @Nullable ThreadBinding binding;

  /** One while the context counts as stalled for the {@link InFlightLimit}. */
  private volatile int stalled;

  /** Whether the running task has stalled, or blocked on its seat. The watcher sets it racily. */
  public boolean hasBlocked;

  WorkerContext(Dispatcher dispatcher, Thread thread) {
    super(thread, dispatcher);
    this.wakeUp = new WakeUp(dispatcher.threads.parker(thread), dispatcher.parks);
    this.queues = new ContextQueues(this, dispatcher.rings.first());
    this.waits = new SeatWaits(this);
  }

  static WorkerContext of(RunnableContext runnable) {
    return (WorkerContext) runnable.context();
  }

  void setBinding(ThreadBinding binding) {
    this.binding = binding;
  }

  // The seat.

  public @Nullable Seat seat() {
    return seat;
  }

  void occupy(Seat taken) {
    if (binding != null) {
      try {
        binding.bind(taken.processor);
      } catch (OutOfMemoryError noRoom) {
        // It runs where it is until the next seat, or this one would be lost.
      }
    }
    queues.arrive(taken.search.home());
    progress++;
    idle = false;
    taken.meter.start(this);
    taken.shareWanted = false;
    taken.occupant = this;
    seat = taken;
    alert(); // Covers a recall that came before the occupant was set.
    setStalled(false);
  }

  /** Marks the start of work that runs as overshoot. */
  void runUnseated() {
    idle = false;
    unseatedAt = System.nanoTime();
  }

  /** Any thread. Unlike the watcher's {@link Observation}, it has no earlier look to go by. */
  public boolean isBlockedNow() {
    return dispatcher.threads.isBlocked(thread, observation.probe);
  }

  public boolean isStalled() {
    return stalled != 0;
  }

  /** Any thread. Whoever clears the mark looks for work afterwards, as a task may now start. */
  public void setStalled(boolean now) {
    if (now) {
      hasBlocked = true;
    }
    int wanted = now ? 1 : 0;
    if (stalled != wanted && STALLED.compareAndSet(this, 1 - wanted, wanted)) {
      dispatcher.inFlight.addStalled(now ? 1 : -1);
    }
  }

  /**
   * @param fromQueue false for a task that was started out of turn, whose end lets no other in
   */
  void countFinished(boolean fromQueue) {
    if (hasBlocked) {
      hasBlocked = false;
      if (fromQueue) {
        dispatcher.inFlight.unblocked.incrementAndGet();
      }
    }
    Seat held = seat;
    if (held != null) {
      held.meter.finished++;
      return;
    }
    if (stalled != 0 || carried != null) {
      dispatcher.inFlight.finishedUnseated.incrementAndGet();
    }
    queues.group().meter.busyNanos.addAndGet(busyTime.sinceRevoked());
  }

  /** Takes the seat from this context. Its own thread and a {@link Revoker} race for it here. */
  public @Nullable Seat vacate() {
    Seat held = SEAT.getAndSet(this, null);
    if (held != null) {
      held.occupant = null;
      held.meter.stop(this);
    }
    alertSeatUsers();
    return held;
  }

  /** Any thread: says that the seat is recalled or gone. */
  public void alertSeatUsers() {
    alert();
    ExecutionContext other = carried;
    if (other != null) {
      other.alert();
    }
  }

  // Waiting.

  /**
   * Any thread: wakes this sleeping context, which the caller has claimed. A seat comes with one
   * searcher count; without a seat the context runs as overshoot.
   */
  void handOver(@Nullable Seat offer, boolean steer) {
    // Read before steering, which is part of what a spin would have saved.
    long decidedAt = System.nanoTime();
    if (steer && offer != null && binding != null) {
      try {
        binding.steer(offer.processor);
      } catch (OutOfMemoryError noRoom) {
        // The kernel chooses the CPU.
      }
    }
    wakeUp.send(offer, decidedAt);
  }

  /** Consumes a wake-up, and returns whether it brought a seat and so a searcher count. */
  boolean takeOffer(SpinBudget learner) {
    Seat offer = wakeUp.take(learner);
    if (offer != null) {
      occupy(offer);
    }
    return offer != null;
  }

  @Override
  protected void suspend(Waiter waiter, long timeoutNanos) {
    waits.suspend(waiter, timeoutNanos);
  }

  @Override
  protected void resume() {
    waits.resume();
  }

  @Override
  protected void stepAside() {
    waits.passSeat(/* stalls= */ false);
  }

  @Override
  public boolean awaitStartElsewhere(BooleanSupplier started) {
    SchedulerProxy proxy = dispatcher.proxy;
    boolean otherSeat =
        !proxy.isRequesting()
            && (proxy.active() < proxy.capacity() || dispatcher.spinners.get() > 0);
    // A worker that has just ended the last such task is not spinning yet, but is about to.
    lastStartedElsewhere = (otherSeat || lastStartedElsewhere) && Spin.until(started, spinNanos());
    return lastStartedElsewhere;
  }

  @Override
  public boolean passSeatTo(Assignment chores) {
    queues.leave();
    Seat held = vacate();
    boolean passed = false;
    if (held != null) {
      dispatcher.searchers.increment();
      passed = dispatcher.pool.activate(held, chores, /* steer= */ false);
      if (!passed) {
        occupy(held);
        dispatcher.stopSearching();
      }
    }
    return passed || (held == null && dispatcher.pool.activate(null, chores, /* steer= */ false));
  }

  @Override
  protected boolean repay() {
    return waits.repay();
  }

  boolean isBusy() {
    return inTask && seat != null;
  }

  boolean isSeated() {
    Seat held = seat;
    return held != null && !held.isRecalled();
  }

  @Override
  public void yieldNow() {
    waits.yieldNow();
  }

  @Override
  public long spinNanos() {
    return waits.spinNanos();
  }

  @Override
  protected void leave() {
    dispatcher.pool.dismissGuest(this);
  }

  @Override
  public void requestWatch() {
    Watcher.armWithHeadroom();
  }

  @Override
  public int cpu() {
    Seat held = seat;
    return held == null ? -1 : held.processor.cpu();
  }

  @Override
  public int node() {
    Seat held = seat;
    return held == null ? -1 : held.processor.node();
  }

  // The queues.

  /** Makes a task the next to run here; see {@link ContextDriver#tryPushLocal}. */
  boolean tryPushLocal(@Nullable GroupQueues group, Runnable chore) {
    if (seat == null || !queues.mayPushLocal(group)) {
      return false;
    }
    if (queues.pushLocal(stride.step() || sampleDue ? sample(chore) : chore)) {
      signalAfterPush();
    }
    // Pairs with Revoker.revoke(), which takes the seat and then reads the queue. If each missed
    // the other, the chore would stay hidden while this task blocked on it.
    if (seat == null) {
      queues.shareRunNext();
    }
    return true;
  }

  private Runnable sample(Runnable chore) {
    sampleDue = Recording.chores;
    if (Timed.samplesItself(chore)) {
      stride.skip();
      return Timed.ifWanted(queues.group(), chore, null);
    }
    return Timed.ifWanted(queues.group(), chore, queues.group().meter.sampleAfterStep(stride));
  }

  @Override
  public boolean takeBack(Runnable chore) {
    Runnable queued = queues.runNext();
    if (queued == null || Timed.unwrap(queued) != chore || !queues.takeBack(queued)) {
      return false;
    }
    if (queued instanceof Timed timed) {
      timed.begin();
    }
    return true;
  }

  @Override
  protected void listQueue() {
    if (!queues.isStealQueueListed()) {
      StackHeadroom.require();
      queues.listStealQueue();
    }
  }

  @Override
  public void signalWork() {
    dispatcher.signal(queues.group().preferredNode());
  }

  @Override
  protected <T extends @Nullable Object> Callable<T> wrapFork(Callable<T> body) {
    Callable<T> wrapped = super.wrapFork(body);
    return recordedTask == null ? wrapped : new RecordedFork<>(wrapped, seat());
  }

  @Override
  protected @Nullable StealableChore<?> stealWithin(ForkGroup group) {
    return queues.stealWithin(group);
  }

  @Override
  public boolean hasSharers() {
    return dispatcher.sharers.hasSharers();
  }

  @Override
  public void stole(GroupQueues group, int tasks, boolean acrossNodes) {
    Seat held = seat;
    if (held != null) {
      held.meter.countSteal(group, tasks, acrossNodes);
    }
  }

  @Override
  public void charge(GroupQueues group) {
    Seat held = seat;
    if (held != null) {
      held.meter.leaveGroup(this, group);
    }
  }
}
