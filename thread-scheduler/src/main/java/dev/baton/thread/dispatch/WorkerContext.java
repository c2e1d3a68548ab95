package dev.baton.thread.dispatch;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.StealableChore;
import dev.baton.groups.ContextQueues;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import dev.baton.internal.Timers;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.ThreadBinding;
import dev.baton.thread.recording.Recording;
import dev.baton.thread.service.Watcher;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Parker;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The context of a worker, or of a guest: how it takes a seat, gives it up, and gets one back.
 *
 * <p>The seat is a permit. The {@link Watcher} may take it from a thread that is blocked and does
 * not know; that thread runs on as overshoot until its next checkpoint.
 */
public final class WorkerContext extends HomeContext implements ContextQueues.Owner {
  private static final AtomicReferenceFieldUpdater<WorkerContext, Seat> SEAT =
      AtomicReferenceFieldUpdater.newUpdater(WorkerContext.class, Seat.class, "seat");

  private static final AtomicIntegerFieldUpdater<WorkerContext> STALLED =
      AtomicIntegerFieldUpdater.newUpdater(WorkerContext.class, "stalled");

  /** How long a wait spins at most while other work could use the seat. */
  private static final long HURRIED_NANOS = 5_000;

  public final ContextQueues queues;
  public final Observation observation = new Observation();

  /** The context that this one's thread is carrying, which depends on the same seat. */
  public volatile @Nullable HomeContext carried;

  // For metrics, dumps and recordings, whose racy reads may only be late.
  public boolean idle = true;
  public boolean asleep;
  boolean inTask;
  public long unseatedAt;
  @Nullable Class<?> recordedTask;

  /** Whether a task that this context queues for itself may have to be {@link Timed}. */
  boolean sampleDue;

  private final Parker parker;
  private final SpinBudget spinBudget = new SpinBudget();
  private volatile @Nullable Seat seat;
  private @Nullable ThreadBinding binding;

  /** One while the context counts as stalled for the {@link InFlightLimit}. */
  private volatile int stalled;

  /** Whether the running task has stalled, or blocked on its seat. The watcher sets it racily. */
  public boolean hasBlocked;

  /** Where the context queues when its wait ends; null if it needs no seat to go on. */
  private @Nullable RunnableContext ticket;

  // Written by the waker, and published by woken.
  private @Nullable Seat offeredSeat;
  private @Nullable Assignment assignment;
  private long wokenAt;
  private volatile boolean woken;

  WorkerContext(Dispatcher dispatcher, Thread thread) {
    super(thread, dispatcher);
    this.parker = dispatcher.threads.parker(thread);
    this.queues = new ContextQueues(this, dispatcher.rings.first());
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
    } else if (stalled != 0 || carried != null) {
      dispatcher.inFlight.finishedUnseated.incrementAndGet();
    }
  }

  /** Takes the seat from this context. Its own thread and the watcher race for it here. */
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

  // Sleeping and waking.

  /**
   * Any thread: wakes this sleeping context, which the caller has claimed. A seat comes with one
   * searcher count; without a seat the context runs as overshoot.
   */
  void handOver(@Nullable Seat offer, boolean steer) {
    wokenAt = System.nanoTime(); // Before steering, which is part of what a spin would have saved.
    if (steer && offer != null && binding != null) {
      try {
        binding.steer(offer.processor);
      } catch (OutOfMemoryError noRoom) {
        // The kernel chooses the CPU.
      }
    }
    offeredSeat = offer;
    woken = true; // Before the unpark: park() checks it first, so neither order loses the wake-up.
    parker.unpark();
  }

  /** Call before {@link #handOver}, on a spare. */
  void assign(@Nullable Assignment chores) {
    assignment = chores;
  }

  @Nullable Assignment takeAssignment() {
    Assignment chores = assignment;
    assignment = null;
    return chores;
  }

  /** Sleeps until {@link #handOver} or the timeout, and returns whether it was woken. */
  boolean park(long timeoutNanos) {
    if (!woken) {
      dispatcher.parks.incrementAndGet();
      parker.park(timeoutNanos);
    }
    return woken;
  }

  /** Consumes a wake-up, and returns whether it brought a seat and so a searcher count. */
  boolean takeOffer(SpinBudget learner) {
    Seat offer = offeredSeat;
    offeredSeat = null;
    woken = false;
    learner.afterSleep(wokenAt);
    if (offer != null) {
      occupy(offer);
    }
    return offer != null;
  }

  /** The seat that a worker was started with, if it ended before it could take it. */
  @Nullable Seat unusedOffer() {
    return woken ? offeredSeat : null;
  }

  /** Sleeps in the middle of a task. Without a waiter, an interrupt is only kept for later. */
  private void awaitResumption(@Nullable Waiter waiter) {
    boolean interrupted = false;
    asleep = true;
    while (!park(Waits.FOREVER)) {
      if (waiter != null) {
        waiter.noteInterrupt();
      } else {
        interrupted |= Thread.interrupted();
      }
    }
    asleep = false;
    if (takeOffer(spinBudget)) {
      dispatcher.stopSearching();
    }
    endBlock(queues.group(), waiter);
    if (interrupted) {
      thread.interrupt();
    }
    if (waiter == null) {
      // The task did not ask to wait, so an unpark that this sleep used up may have been its own.
      LockSupport.unpark(thread);
    }
  }

  @Override
  protected void suspend(Waiter waiter, long timeoutNanos) {
    ticket = isBlocking() && seat == null ? null : new RunnableContext(this, queues.group());
    Timers.Timer timer =
        timeoutNanos == Waits.FOREVER
            ? null
            : dispatcher.scheduler.timers().start(timeoutNanos, waiter.timeout());
    // Committing while still seated is safe: an offer waits in its own field until this is done.
    if (waiter.commit()) {
      spinBudget.beforeSleep();
      passSeat(waiter.isContended() && !isBlocking() && !expectsBlocking);
      awaitResumption(waiter);
    }
    if (timer != null) {
      timer.stop();
    }
  }

  @Override
  protected void resume() {
    RunnableContext runnable = ticket;
    if (runnable == null) {
      handOver(null, /* steer= */ false);
    } else {
      queue(runnable);
    }
  }

  /** Any thread: has this sleeping context resumed, with a seat unless memory is short. */
  void queueForSeat(GroupQueues group) {
    try {
      queue(new RunnableContext(this, group));
    } catch (OutOfMemoryError noRoom) {
      handOver(null, /* steer= */ false);
    }
  }

  private void queue(RunnableContext runnable) {
    GroupQueues group = runnable.group();
    try {
      group.offerRunnable(runnable);
      if (current() instanceof WorkerContext waker && waker.dispatcher == dispatcher) {
        Seat wakers = waker.seat;
        if (wakers != null) {
          wakers.search.cache(runnable);
        }
      }
    } catch (OutOfMemoryError noRoom) {
      if (runnable.claim()) {
        handOver(null, /* steer= */ false); // As overshoot, until its next checkpoint.
      }
      return;
    }
    dispatcher.request(group.preferredNode());
  }

  @Override
  protected void stepAside() {
    passSeat(/* stalls= */ false);
  }

  private void passSeat(boolean stalls) {
    beginBlock();
    queues.leave();
    Seat held = vacate();
    setStalled(stalls);
    if (held != null) {
      dispatcher.pass(held);
    } else {
      dispatcher.lookAgain();
    }
  }

  @Override
  public boolean awaitStartElsewhere(BooleanSupplier started) {
    SchedulerProxy proxy = dispatcher.proxy;
    boolean otherSeat =
        !proxy.isRequesting()
            && (proxy.active() < proxy.capacity() || dispatcher.spinners.get() > 0);
    return otherSeat && Spin.until(started, spinNanos());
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
    Seat own = seat;
    if (own != null && own.shareWanted) {
      share(own);
    }
    if (isSeated()) {
      return true;
    }
    if (dispatcher.lifecycle.isTerminated()) {
      return false; // Only callbacks on the termination run now, and no seat will ever come.
    }
    StackHeadroom.require();
    queues.leave();
    queueSelf();
    // Requested first, so that the resource manager never takes the scheduler for idle.
    Seat held = vacate();
    dispatcher.request(queues.group().preferredNode());
    dispatcher.release(held, /* searching= */ false);
    awaitResumption(null);
    return isSeated();
  }

  /** Lets waiting work have the seat for a slice. The forked tasks stay this context's business. */
  private void share(Seat own) {
    StackHeadroom.require();
    own.shareWanted = false;
    queues.shareRunNext();
    boolean withChores =
        dispatcher.inFlight.mayShareWithNewTask() && dispatcher.rings.hasUnattendedChores();
    if (!withChores && !dispatcher.rings.hasRunnable()) {
      return;
    }
    dispatcher.inFlight.addSharing(1);
    try {
      own.search.beginSlice(withChores);
      yieldSeat(/* forSlice= */ true);
    } finally {
      dispatcher.inFlight.addSharing(-1);
    }
  }

  /** If this throws, nobody will resume the context. */
  private void queueSelf() {
    RunnableContext runnable = new RunnableContext(this, queues.group());
    try {
      queues.group().offerRunnable(runnable);
    } catch (OutOfMemoryError noRoom) {
      if (runnable.claim()) {
        throw noRoom;
      }
    }
  }

  boolean isSeated() {
    Seat held = seat;
    return held != null && !held.isRecalled();
  }

  @Override
  public void yieldNow() {
    StackHeadroom.require();
    if (isBlocking() || !isSeated()) {
      checkpoint();
      return;
    }
    queues.leave();
    if (dispatcher.rings.hasWork()) {
      yieldSeat(/* forSlice= */ false);
    } else {
      Spin.yieldToSystem();
    }
  }

  private void yieldSeat(boolean forSlice) {
    Seat held = vacate();
    if (held == null) {
      dispatcher.lookAgain(); // The seat may have been revoked before the queues were left.
      return;
    }
    RunnableContext successor = null;
    try {
      // Chosen before this context queues, or it would often be this context.
      successor = held.search.nextRunnable();
      queueSelf();
    } catch (OutOfMemoryError noRoom) {
      occupy(held);
      if (successor != null) {
        of(successor).handOver(null, /* steer= */ false);
      }
      throw noRoom;
    }
    dispatcher.searchers.increment();
    if (successor != null) {
      of(successor).handOver(held, /* steer= */ false);
    } else {
      if (!forSlice) {
        held.search.preferChore(queues.group());
      }
      dispatcher.passAfterYield(held);
    }
    awaitResumption(null);
  }

  @Override
  public long spinNanos() {
    if (seat == null || dispatcher.proxy.capacity() == 1) {
      return 0;
    }
    queues.shareRunNext(); // It may be what the wait is for.
    return dispatcher.proxy.isRequesting() && dispatcher.rings.hasWork()
        ? HURRIED_NANOS
        : Math.max(HURRIED_NANOS, spinBudget.nanos());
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

  /** Makes a task the next to run here; false if there is no seat to run it with. */
  boolean tryPushLocal(Runnable chore) {
    if (seat == null) {
      return false;
    }
    if (queues.pushLocal(sampleDue ? sample(chore) : chore)) {
      signalAfterPush();
    }
    return true;
  }

  private Runnable sample(Runnable chore) {
    sampleDue = Recording.chores;
    return Timed.ifWanted(queues.ring().defaultGroup(), chore);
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
    return dispatcher.inFlight.hasSharers();
  }

  @Override
  public void stole(GroupQueues group, int tasks, boolean acrossNodes) {
    Seat held = seat;
    if (held != null) {
      held.meter.countSteal(group, tasks, acrossNodes);
    }
  }

  @Override
  public void leaving(GroupQueues group) {
    Seat held = seat;
    if (held != null) {
      held.meter.leaveGroup(group);
    }
  }
}
