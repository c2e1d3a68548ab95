package dev.baton.thread.dispatch;

import dev.baton.fork.SearcherCount;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.groups.SchedulingRing;
import dev.baton.groups.SchedulingRings;
import dev.baton.groups.Search;
import dev.baton.groups.Wanted;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.VirtualProcessor;
import dev.baton.thread.contexts.InFlightLimit;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.contexts.SharerLimit;
import dev.baton.thread.contexts.ThreadSource;
import dev.baton.thread.recording.FlightEvents;
import dev.baton.thread.recording.Label;
import dev.baton.thread.recording.Recording;
import dev.baton.thread.recording.Track;
import dev.baton.thread.service.Registration;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Brings queued work, virtual processors and contexts together.
 *
 * <p>One rule keeps work from being stranded: <em>while work is queued, the searcher count is not
 * zero.</em> A producer queues and then, if the count is zero, raises it and requests a virtual
 * processor. That one count passes from the request to the grant to the context that gets the seat.
 * Whoever lowers it to zero looks at the queues again. docs/internals/architecture.md has the
 * argument.
 *
 * <p>Callers have already queued work or given up a seat, so a full heap must not throw at them.
 * Whatever it interrupts gives its count back and arms the watcher, which signals for queued work.
 */
public final class Dispatcher {
  /** How long a runnable context waits while nothing progresses, before it runs as overshoot. */
  static final long RESCUE_NANOS = 10_000_000;

  final SearcherCount searchers = new SearcherCount();

  /** The searchers that are awake and idle. The others may be on their way to a chore. */
  final AtomicInteger spinners = new AtomicInteger();

  public final SchedulerProxy proxy;
  public final SchedulingRings rings;
  public final InFlightLimit inFlight;
  public final SharerLimit sharers;
  public final Host scheduler;
  public final Label label;
  public final Lifecycle lifecycle;
  public final Registration registration;
  public final ThreadSource threads;
  public final WorkerPool pool;
  public final ContextDriver driver;
  public final ChoreRouter router;
  public final Revoker revoker = new Revoker(this);

  // For metrics.
  public final AtomicLong parks = new AtomicLong();
  public final AtomicLong rescues = new AtomicLong();

  /** Every seat that it has had. An array, so that a cancellation can visit them on a full heap. */
  public volatile Seat[] seats = {};

  /**
   * @param drivers makes the driver; null for {@link PlatformDriver}
   */
  public Dispatcher(
      Host scheduler,
      SchedulerProxy proxy,
      SchedulingRings rings,
      Lifecycle lifecycle,
      Registration registration,
      ThreadSource threads,
      @Nullable Function<Dispatcher, ContextDriver> drivers) {
    this.scheduler = scheduler;
    this.proxy = proxy;
    this.rings = rings;
    this.lifecycle = lifecycle;
    this.registration = registration;
    this.threads = threads;
    SchedulerPolicy policy = scheduler.policy();
    label = new Label(policy.name());
    inFlight = new InFlightLimit(policy, proxy);
    sharers = new SharerLimit(proxy);
    pool = new WorkerPool(this);
    driver = drivers == null ? new PlatformDriver(this) : drivers.apply(this);
    router = new ChoreRouter(policy, this, driver, lifecycle);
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
    if (isHoldingBack(/* seatsInHand= */ 0)) {
      registration.keep(); // The watcher decides when to let more in.
    } else if (searchers.tryIncrement(1)) {
      try {
        registration.keepUntilIdle();
        proxy.request(preferredNode);
      } catch (OutOfMemoryError noRoom) {
        if (proxy.withdraw()) {
          searchers.decrement();
        }
        registration.keep();
      }
      if (proxy.isRequesting()) {
        registration.keep(); // Whoever holds the virtual processors may be blocked.
      }
    }
  }

  /** Makes a worker that is out of work a searcher, unless half the workers already are. */
  boolean tryStartSearching() {
    return proxy.withdraw() || searchers.tryIncrement(Math.max(1, proxy.capacity() / 2));
  }

  public void stopSearching() {
    if (searchers.decrement()) {
      lookAgain();
    }
  }

  /** Signals for whatever is queued, which producers left to the searchers that they saw. */
  public void lookAgain() {
    GroupQueues group = searchers.isZero() ? rings.first().findWork() : null;
    if (group != null) {
      request(group.preferredNode());
    }
  }

  public void granted(VirtualProcessor processor) {
    try {
      Seat seat = seatOf(processor);
      if (Recording.on) {
        FlightEvents.grant(seat.meter.track, proxy.active());
      }
      if (isAtContextLimit()) {
        pool.limitHits.incrementAndGet();
      } else if (!isHoldingBack(/* seatsInHand= */ 1)
          && staff(seat, driver.callerIsBusy() || processor.isHandedOver() || rings.size() > 1)) {
        return;
      }
    } catch (OutOfMemoryError noRoom) {
      decline(processor);
      return;
    }
    if (decline(processor) && !isAtContextLimit() && hasContextToStaffWith()) {
      lookAgain();
    }
  }

  /** Gives back a grant that no context could take, and returns whether no searcher is left. */
  private boolean decline(VirtualProcessor processor) {
    releaseProcessor(processor);
    boolean last = searchers.decrement();
    // The watcher reports the limit, and retries in case that was not the scheduler's own.
    registration.keep();
    return last;
  }

  /**
   * When no thread can be had, only a context that has freed up could use a seat: looking again for
   * chores would go round for ever. After termination no spare may be used either, and late chores
   * go back to their submitters.
   */
  private boolean hasContextToStaffWith() {
    return !lifecycle.isTerminated() && ((handsOver() && rings.hasRunnable()) || pool.hasSpare());
  }

  /** Whether enough tasks are stalled to keep new ones out, and nothing else could use a seat. */
  private boolean isHoldingBack(int seatsInHand) {
    return inFlight.isReached(seatsInHand) && !rings.hasRunnable();
  }

  private boolean isAtContextLimit() {
    return driver.holdsBackAllWork();
  }

  public void recalled(VirtualProcessor processor) {
    Seat seat = knownSeatOf(processor);
    if (Recording.on && seat != null) {
      FlightEvents.recall(seat.meter.track);
    }
    // Pairs with WorkerContext.occupy(), which sets the occupant and then alerts itself.
    WorkerContext occupant = seat == null ? null : seat.occupant;
    if (occupant != null) {
      occupant.alertSeatUsers();
    }
    registration.keep();
  }

  /** Passes on the seat of a context that cannot use it, or releases it if there is no work. */
  public void pass(Seat seat) {
    searchers.increment();
    passOn(seat, /* afterYield= */ false);
  }

  /**
   * Like {@link #pass}, for a caller that holds a searcher count.
   *
   * @param afterYield whether its holder has queued for it again, and any other should go first
   */
  void passOn(Seat seat, boolean afterYield) {
    try {
      if (afterYield
          ? staffWithSpare(seat, /* steer= */ false)
          : !seat.isRecalled()
              && rings.hasWork()
              && !isHoldingBack(/* seatsInHand= */ 1)
              && staff(seat, /* steer= */ false)) {
        return;
      }
    } catch (OutOfMemoryError noRoom) {
      // Nobody has the seat yet.
    }
    release(seat, /* searching= */ true);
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
      releaseProcessor(seat.processor);
    }
    if (searching) {
      searchers.decrement();
    }
    lookAgain();
  }

  void releaseProcessor(VirtualProcessor processor) {
    Seat seat = Recording.on ? knownSeatOf(processor) : null;
    if (seat != null) {
      FlightEvents.release(seat.meter.track, proxy.active() - 1);
    }
    try {
      proxy.release(processor);
    } catch (OutOfMemoryError noRoom) {
      // It is released, and the resource manager's monitor takes up the rebalancing.
    }
  }

  /**
   * Gives a seat, and the searcher count that the caller holds, to a context.
   *
   * @param steer whether to move its thread to the seat's CPU, or it may queue behind its waker
   */
  boolean staff(Seat seat, boolean steer) {
    RunnableContext runnable = handsOver() ? seat.search.nextRunnable() : null;
    if (runnable == null
        && handsOver()
        && scheduler.policy().isSerial()
        && !rings.has(Wanted.UNATTENDED_CHORES)) {
      runnable = rings.claimRunnable(); // A second thread would start only to find the first.
    }
    return runnable != null ? resume(runnable, seat, steer) : staffWithSpare(seat, steer);
  }

  private boolean staffWithSpare(Seat seat, boolean steer) {
    // A carrier observes the limit itself, and is needed for the contexts that resume.
    boolean mayStart = !handsOver() || !inFlight.isReached(/* seatsInHand= */ 1);
    if (mayStart && pool.activate(seat, null, steer)) {
      return true;
    }
    RunnableContext runnable = handsOver() ? rings.claimRunnable() : null;
    return runnable != null && resume(runnable, seat, steer);
  }

  /** Whether a runnable context has a thread to take a seat with. A carried one needs a worker. */
  private boolean handsOver() {
    return driver.contextsAreWorkers();
  }

  private static boolean resume(RunnableContext runnable, Seat seat, boolean steer) {
    WorkerContext.of(runnable).handOver(seat, steer);
    return true;
  }

  /**
   * Answers a request to share a seat, and returns whether its holder should now yield for a slice.
   * If so it counts among the {@link #sharers} until it says otherwise.
   */
  boolean beginSharing(Seat seat, GroupQueues group) {
    seat.shareWanted = false;
    Wanted chores = choresToShareWith();
    if (chores == null && !rings.hasRunnable()) {
      return false;
    }
    seat.search.beginSlice(chores);
    sharers.add(group, 1);
    return true;
  }

  /** The groups whose chores could start on a seat that a task shares; null if there are none. */
  public @Nullable Wanted choresToShareWith() {
    Wanted wanted = sharers.isReached() ? Wanted.FIRST_SHARER : Wanted.UNATTENDED_CHORES;
    return !inFlight.isReached(/* seatsInHand= */ 1) && rings.has(wanted) ? wanted : null;
  }

  /** Alerts each context that holds a seat. */
  public void alertContexts() {
    for (Seat seat : seats) {
      // Pairs with WorkerContext.occupy(), which sets the occupant and then alerts itself.
      WorkerContext occupant = seat.occupant;
      if (occupant != null) {
        occupant.alertSeatUsers();
      }
    }
  }

  private synchronized void addSeat(Seat seat) {
    Seat[] more = Arrays.copyOf(seats, seats.length + 1);
    more[seats.length] = seat;
    seats = more;
  }

  private static @Nullable Seat knownSeatOf(VirtualProcessor processor) {
    return processor.attachment() instanceof WeakReference<?> seat ? (Seat) seat.get() : null;
  }

  Seat seatOf(VirtualProcessor processor) {
    Seat known = knownSeatOf(processor);
    if (known != null) {
      return known;
    }
    SchedulingRing ring = rings.onNode(processor.node());
    Seat seat =
        new Seat(
            processor,
            Search.create(
                scheduler.policy(), ring == null ? rings.first() : ring, scheduler::report),
            new SeatMeter(new Track(label, processor.cpu())));
    addSeat(seat);
    processor.attach(new WeakReference<>(seat)); // The resource manager must not keep a scheduler.
    return seat;
  }
}
