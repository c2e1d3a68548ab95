package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.groups.SchedulingRing;
import dev.baton.groups.SchedulingRings;
import dev.baton.groups.Search;
import dev.baton.internal.ExecutionContext;
import dev.baton.internal.SearcherCount;
import dev.baton.internal.StackHeadroom;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.SchedulerClient;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.VirtualProcessor;
import dev.baton.thread.diagnostics.FlightEvents;
import dev.baton.thread.diagnostics.Recording;
import dev.baton.thread.diagnostics.Track;
import org.jspecify.annotations.Nullable;

/**
 * Brings queued work, virtual processors and contexts together.
 *
 * <p>One rule keeps work from being stranded: <em>while work is queued, the searcher count is not
 * zero.</em> A producer queues and then, if the count is zero, raises it and requests a virtual
 * processor. That one count passes from the request to the grant to the context that gets the seat.
 * Whoever lowers it to zero looks at the queues again. docs/architecture.md has the argument.
 */
final class Dispatcher implements SchedulerClient {
  final SearcherCount searchers = new SearcherCount();
  final SchedulerProxy proxy;
  final SchedulingRings rings;

  private final ThreadScheduler scheduler;

  Dispatcher(ThreadScheduler scheduler, ResourceManager resources) {
    this.scheduler = scheduler;
    proxy = resources.register(scheduler.policy(), this);
    rings =
        new SchedulingRings(
            proxy.nodes(), resources.topology()::distance, scheduler.policy().choreQueue());
  }

  /** Call after queuing work, from a stack of any depth. */
  void signal(int preferredNode) {
    if (searchers.isZero()) {
      StackHeadroom.require();
      request(preferredNode);
    }
  }

  /** Like {@link #signal}, for a caller that has checked the stack's headroom. */
  void request(int preferredNode) {
    if (searchers.tryIncrement(1)) {
      proxy.request(preferredNode);
      if (proxy.isRequesting()) {
        Watcher.arm(); // Whoever holds the virtual processors may be blocked.
      }
    }
  }

  /** Makes a worker that is out of work a searcher, unless half the workers already are. */
  boolean tryStartSearching() {
    return proxy.withdraw() || searchers.tryIncrement(Math.max(1, proxy.capacity() / 2));
  }

  void stopSearching() {
    if (searchers.decrement()) {
      lookAgain();
    }
  }

  /** Signals for whatever is queued, which producers left to the searchers that they saw. */
  void lookAgain() {
    GroupQueues group = searchers.isZero() ? rings.first().findWork() : null;
    if (group != null) {
      request(group.preferredNode());
    }
  }

  @Override
  public void granted(VirtualProcessor processor) {
    Seat seat = seatOf(processor);
    if (Recording.on) {
      FlightEvents.grant(seat.meter.track, proxy.active());
    }
    if (isAtContextLimit()) {
      scheduler.pool.limitHits.incrementAndGet();
      releaseProcessor(seat);
      if (searchers.decrement() && !isAtContextLimit()) {
        lookAgain();
      }
      Watcher.arm(); // It reports the limit.
    } else if (!staff(seat, wakerKeepsRunning() || processor.isHandedOver() || rings.size() > 1)) {
      releaseProcessor(seat);
      // No thread can be had, so only a context that frees up could use a seat: looking again for
      // chores would go round for ever. The watcher retries, in case the limit was the process's.
      // After termination no spare may be used either, and late chores go back to their submitters.
      if (searchers.decrement()
          && !scheduler.isTerminated()
          && ((handsOver() && rings.hasRunnable()) || scheduler.pool.hasSpare())) {
        lookAgain();
      }
      Watcher.arm();
    }
  }

  private boolean isAtContextLimit() {
    return scheduler.carriage != null && scheduler.carriage.limit.holdsBackAllWork();
  }

  @Override
  public void recalled(VirtualProcessor processor) {
    if (Recording.on && processor.attachment() instanceof Seat seat) {
      FlightEvents.recall(seat.meter.track);
    }
    // Pairs with WorkerContext.occupy(), which sets the occupant and then alerts itself.
    WorkerContext occupant = processor.attachment() instanceof Seat seat ? seat.occupant : null;
    if (occupant != null) {
      occupant.alertSeatUsers();
    }
    Watcher.arm();
  }

  /** Passes on the seat of a context that cannot use it, or releases it if there is no work. */
  void pass(Seat seat) {
    searchers.increment();
    if (seat.isRecalled() || !rings.hasWork() || !staff(seat, /* steer= */ false)) {
      release(seat, /* searching= */ true);
    }
  }

  /** Like {@link #release}, for a context that is out of work or was recalled between chores. */
  void giveBack(@Nullable Seat seat, boolean searching) {
    // A request for work that is gone would only bring the seat straight back.
    boolean stale = !searching && seat != null && !seat.isRecalled() && proxy.withdraw();
    release(seat, searching || stale);
  }

  /** Gives a seat, if any, back to the resource manager. Ends the caller's search, if any. */
  void release(@Nullable Seat seat, boolean searching) {
    if (seat != null) {
      releaseProcessor(seat);
    }
    if (searching) {
      searchers.decrement();
    }
    lookAgain();
  }

  private void releaseProcessor(Seat seat) {
    if (Recording.on) {
      FlightEvents.release(seat.meter.track, proxy.active() - 1);
    }
    proxy.release(seat.processor);
  }

  /** Gives a seat, and the searcher count that the caller holds, to a context. */
  boolean staff(Seat seat, boolean steer) {
    RunnableContext runnable = handsOver() ? seat.search.nextRunnable() : null;
    return runnable != null ? resume(runnable, seat, steer) : staffWithSpare(seat, steer);
  }

  boolean staffWithSpare(Seat seat, boolean steer) {
    if (scheduler.pool.activate(seat, steer)) {
      return true;
    }
    RunnableContext runnable = handsOver() ? rings.claimRunnable() : null;
    return runnable != null && resume(runnable, seat, steer);
  }

  /** Whether a runnable context has a thread to take a seat with. A carried one needs a worker. */
  private boolean handsOver() {
    return scheduler.carriage == null;
  }

  private static boolean resume(RunnableContext runnable, Seat seat, boolean steer) {
    WorkerContext.of(runnable).handOver(seat, steer);
    return true;
  }

  /** A thread woken by one that goes on running would otherwise queue behind it on its CPU. */
  private boolean wakerKeepsRunning() {
    if (scheduler.carriage != null) {
      Worker waker = scheduler.carriage.callersWorker();
      return waker != null && waker.context.seat() != null;
    }
    return ExecutionContext.current() instanceof WorkerContext waker && waker.seat() != null;
  }

  Seat seatOf(VirtualProcessor processor) {
    if (processor.attachment() instanceof Seat seat) {
      return seat;
    }
    SchedulingRing ring = rings.onNode(processor.node());
    Seat seat =
        new Seat(
            processor,
            Search.create(
                scheduler.policy(), ring == null ? rings.first() : ring, scheduler.reporter),
            new SeatMeter(new Track(scheduler.census.label, processor.cpu())));
    processor.attach(seat);
    scheduler.census.seats.add(seat);
    return seat;
  }
}
