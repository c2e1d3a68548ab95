package dev.baton.thread;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.Timers;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a scheduler's workers into carriers of contexts that are not platform threads. The abstract
 * methods are all that the scheduler needs of such contexts, and the final ones, with those of
 * {@link Carrier}, all that they need of it.
 */
public abstract class Carriage {
  /** How many threads are carrying a context without a seat, at the watcher's request. */
  final AtomicInteger rescuers = new AtomicInteger();

  final ContextLimit limit;

  private final ThreadScheduler scheduler;
  private final BiConsumer<Object, GroupQueues> resumeOnce = this::resumeOnce;

  /** The scheduler is still being built, and has only its policy. */
  protected Carriage(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
    limit = new ContextLimit(scheduler);
  }

  public static @Nullable Carriage of(Scheduler scheduler) {
    return scheduler instanceof ThreadScheduler own ? own.carriage : null;
  }

  public static @Nullable Carriage of(ScheduleGroup group) {
    return group instanceof UserGroup own ? own.intake.carriage() : null;
  }

  public static GroupQueues queuesOf(ScheduleGroup group) {
    return ((UserGroup) group).queues;
  }

  // What the scheduler needs.

  /** Called just before the worker starts. */
  protected abstract Carrier newCarrier(Worker worker);

  /** The platform thread that the caller runs on: its carrier, or else itself. */
  protected abstract Thread platformThread();

  /**
   * Makes a task the next of the caller's carrier; false if that is not one of this scheduler's.
   */
  protected abstract boolean tryPushLocal(Runnable chore);

  /** Carries a context, on a thread that is no worker, until it unmounts. */
  protected abstract void carryWithoutSeat(RunnableContext runnable);

  /** Interrupts the contexts, and ends their waits that ignore interrupts. */
  protected abstract void stopContexts();

  protected abstract Stream<Thread> threads();

  protected abstract int threadCount();

  /** For dumps: the threads that are mounted at about this moment, by their workers. */
  protected abstract Map<Thread, Thread> mountedThreads();

  // What the contexts need.

  public final ThreadScheduler scheduler() {
    return scheduler;
  }

  /** Includes one that is being made. */
  protected final int workerCount() {
    return scheduler.pool.workerCount();
  }

  /** Holds off termination until {@link #exit}; false if it is too late. */
  public final boolean enter() {
    return scheduler.lifecycle.enter();
  }

  public final void exit() {
    scheduler.lifecycle.exit();
  }

  /** Whether chores may have to wait for a context. */
  public final boolean limitsContexts() {
    return limit.exists();
  }

  /** Call when a context that was given a chore has none any more. */
  public final void releaseContext() {
    limit.release();
  }

  /** Whether {@code maxContexts} would keep another task from starting. */
  public final boolean isAtContextLimit() {
    return limit.isReached();
  }

  /** Counts a context that has unmounted to wait for a lock, or stops counting it. */
  public final void countStalled(boolean stalled) {
    InFlightLimit inFlight = scheduler.dispatcher.inFlight;
    inFlight.addStalled(stalled ? 1 : -1);
    if (!stalled && !inFlight.isReached(/* seatsInHand= */ 0)) {
      scheduler.dispatcher.lookAgain();
    }
  }

  public final void endSharing() {
    scheduler.dispatcher.inFlight.addSharing(-1);
  }

  public final void rejectIfShutdown() {
    scheduler.intake.rejectIfShutdown();
  }

  public final GroupQueues defaultGroup() {
    return scheduler.intake.callersRing().defaultGroup();
  }

  /** Queues a chore in a group's FIFO, whatever the limits. */
  public final void offer(GroupQueues group, Runnable chore) {
    scheduler.intake.offer(group, chore);
  }

  /** Any thread: queues a context that can go on. Takes no lock, and is never refused. */
  public final void resume(RunnableContext runnable) {
    Worker waker = callersWorker();
    Seat wakers = waker == null ? null : waker.context.seat();
    if (wakers == null) {
      runnable.group().offerRunnable(runnable);
    } else {
      wakers.search.offerRunnable(runnable);
      wakers.search.cache(runnable);
    }
    if (scheduler.dispatcher.searchers.isZero()) {
      scheduler.dispatcher.request(runnable.group().preferredNode());
    } else {
      Watcher.arm(); // The searcher count may be this context's own, if it unmounted in a grant.
    }
  }

  /** Like {@link #resume}, for a thread of Baton's that holds the context: it waits for memory. */
  public final void requeue(Object context, GroupQueues group) {
    Retry.insist(resumeOnce, context, group);
  }

  /** If this throws, no search will find the context. */
  private void resumeOnce(Object context, GroupQueues group) {
    RunnableContext runnable = new RunnableContext(context, group);
    try {
      resume(runnable);
    } catch (OutOfMemoryError noRoom) {
      if (runnable.claim()) {
        throw noRoom;
      }
    }
  }

  /** Wakes a searcher for work that was just queued in a group. */
  public final void signal(GroupQueues group) {
    scheduler.dispatcher.signal(group.preferredNode());
  }

  public final Timers timers() {
    return scheduler.timers();
  }

  public final void requestWatch() {
    Watcher.armWithHeadroom();
  }

  final @Nullable Worker callersWorker() {
    Worker worker = Worker.of(platformThread());
    return worker != null && worker.scheduler == scheduler ? worker : null;
  }

  /** Lets a runnable context run as overshoot; false if there is none, or no thread for it. */
  final boolean rescue(AtomicLong rescues) {
    RunnableContext runnable = scheduler.dispatcher.rings.claimRunnable();
    if (runnable == null) {
      return false;
    }
    rescues.incrementAndGet(); // First, so that metrics never show less overshoot than there is.
    rescuers.incrementAndGet();
    try {
      String name = scheduler.policy().name() + "-rescuer";
      Thread rescuer = new Thread(null, () -> carryRescued(runnable), name, stackBytes(), false);
      rescuer.setDaemon(true);
      rescuer.start();
      return true;
    } catch (OutOfMemoryError noThread) {
      rescuers.decrementAndGet();
      requeue(runnable.context(), runnable.group());
      return false;
    }
  }

  private long stackBytes() {
    return scheduler.policy().contextStackSize();
  }

  private void carryRescued(RunnableContext runnable) {
    try {
      carryWithoutSeat(runnable);
    } finally {
      rescuers.decrementAndGet();
    }
  }
}
