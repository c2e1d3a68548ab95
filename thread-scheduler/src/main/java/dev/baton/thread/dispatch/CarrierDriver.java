package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.Host;
import dev.baton.spi.Timers;
import dev.baton.thread.contexts.ContextLimit;
import dev.baton.thread.contexts.InFlightLimit;
import dev.baton.thread.service.Retry;
import dev.baton.thread.service.Watcher;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The driver whose workers carry contexts that are not platform threads. The abstract methods are
 * all that the scheduler needs of such contexts, and the final ones, with those of {@link Carrier},
 * all that they need of it.
 */
public abstract class CarrierDriver implements ContextDriver {
  /** A carried context can unmount in the middle of granting the very seat that it then needs. */
  private static final long SEATLESS_RESCUE_NANOS = 500_000_000;

  /** How many threads are carrying a context without a seat, at the watcher's request. */
  final AtomicInteger rescuers = new AtomicInteger();

  final ContextLimit limit;

  protected final Dispatcher dispatcher;
  private final BiConsumer<Object, GroupQueues> resumeOnce = this::resume;

  /** The dispatcher is still being built, and has no driver or router yet. */
  protected CarrierDriver(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    limit = new ContextLimit(dispatcher.scheduler.policy().maxContexts(), dispatcher::lookAgain);
  }

  // What the scheduler needs.

  /** The platform thread that the caller runs on: its carrier, or else itself. */
  protected abstract Thread platformThread();

  /** Carries a context, on a thread that is no worker, until it unmounts. */
  protected abstract void carryWithoutSeat(RunnableContext runnable);

  protected abstract int threadCount();

  // What the contexts need.

  public final Host scheduler() {
    return dispatcher.scheduler;
  }

  /** Includes one that is being made. */
  protected final int workerCount() {
    return dispatcher.pool.workerCount();
  }

  /** Holds off termination until {@link #exit}; false if it is too late. */
  public final boolean enter() {
    return dispatcher.lifecycle.enter();
  }

  public final void exit() {
    dispatcher.lifecycle.exit();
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
    InFlightLimit inFlight = dispatcher.inFlight;
    inFlight.addStalled(stalled ? 1 : -1);
    if (!stalled && !inFlight.isReached(/* seatsInHand= */ 0)) {
      dispatcher.lookAgain();
    }
  }

  public final void endSharing(GroupQueues group) {
    dispatcher.sharers.add(group, -1);
  }

  public final void rejectIfShutdown() {
    dispatcher.lifecycle.rejectIfShutdown();
  }

  public final GroupQueues defaultGroup() {
    return dispatcher.router.defaultGroup();
  }

  /** Queues a chore in a group's FIFO, whatever the limits. */
  public final void offer(GroupQueues group, Runnable chore) {
    dispatcher.router.offer(group, chore);
  }

  /**
   * Any thread: queues a context that can go on. Takes no lock, and fails only for lack of memory,
   * with nothing queued.
   */
  public final void resume(Object context, GroupQueues group) {
    RunnableContext runnable = new RunnableContext(context, group);
    Worker waker = callersWorker();
    Seat wakers = waker == null ? null : waker.context.seat();
    if (wakers == null) {
      group.offerRunnable(runnable);
    } else {
      wakers.search.offerRunnable(runnable);
      wakers.search.cache(runnable);
    }
    if (dispatcher.searchers.isZero()) {
      dispatcher.request(group.preferredNode());
    } else {
      Watcher.arm(); // The searcher count may be this context's own, if it unmounted in a grant.
    }
  }

  /** Like {@link #resume}, for a thread of Baton's that holds the context: it waits for memory. */
  public final void requeue(Object context, GroupQueues group) {
    Retry.insist(resumeOnce, context, group);
  }

  /** Wakes a searcher for work that was just queued in a group. */
  public final void signal(GroupQueues group) {
    dispatcher.signal(group.preferredNode());
  }

  public final Timers timers() {
    return dispatcher.scheduler.timers();
  }

  public final void requestWatch() {
    Watcher.armWithHeadroom();
  }

  @Override
  public final @Nullable Worker callersWorker() {
    Worker worker = Worker.of(platformThread());
    return worker != null && worker.dispatcher == dispatcher ? worker : null;
  }

  @Override
  public final SerialLane newSerialLane() {
    return new CarriedLane(dispatcher, limit);
  }

  @Override
  public final boolean contextsAreWorkers() {
    return false;
  }

  @Override
  public final boolean callerIsBusy() {
    Worker worker = callersWorker();
    return worker != null && worker.context.isBusy();
  }

  @Override
  public final boolean holdsBackAllWork() {
    return limit.isReached() && !dispatcher.rings.hasRunnable();
  }

  /** By subtraction, so that neither a switch nor this count has to visit anything more. */
  @Override
  public final Counts countContexts() {
    int spares = 0;
    for (WorkerContext context : dispatcher.pool.contexts) {
      Worker worker = Worker.of(context.thread());
      spares += worker == null ? 0 : worker.spareContexts();
    }
    int all = threadCount();
    return new Counts(all, Math.max(0, all - spares - dispatcher.proxy.active()), spares);
  }

  @Override
  public final long rescuePatienceNanos() {
    return (dispatcher.proxy.active() > 0 ? Dispatcher.RESCUE_NANOS : SEATLESS_RESCUE_NANOS)
        * (1 + rescuers.get());
  }

  @Override
  public final boolean rescue() {
    RunnableContext runnable = dispatcher.rings.claimRunnable();
    if (runnable == null) {
      return false;
    }
    // Counted first, so that metrics never show less overshoot than there is.
    dispatcher.rescues.incrementAndGet();
    rescuers.incrementAndGet();
    try {
      String name = dispatcher.scheduler.policy().name() + "-rescuer";
      dispatcher
          .threads
          .origin()
          .newThread(name, stackBytes(), () -> carryRescued(runnable))
          .start();
      return true;
    } catch (OutOfMemoryError noThread) {
      rescuers.decrementAndGet();
      requeue(runnable.context(), runnable.group());
      return false;
    }
  }

  protected final @Nullable ClassLoader contextClassLoader() {
    return dispatcher.threads.origin().classLoader();
  }

  private long stackBytes() {
    return dispatcher.scheduler.policy().contextStackSize();
  }

  private void carryRescued(RunnableContext runnable) {
    try {
      carryWithoutSeat(runnable);
    } finally {
      rescuers.decrementAndGet();
    }
  }
}
