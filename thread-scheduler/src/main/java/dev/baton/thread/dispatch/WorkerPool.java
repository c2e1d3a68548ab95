package dev.baton.thread.dispatch;

import dev.baton.Parallel;
import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.VirtualProcessor;
import dev.baton.resource.kernel.ThreadProbe;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.contexts.ThreadLimit;
import dev.baton.thread.service.Registration;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A scheduler's contexts: makes workers within the limits, keeps spare ones, and admits guests. */
public final class WorkerPool {
  /** After the operating system refuses a thread, asking again at once would only fill the log. */
  private static final long REFUSAL_PAUSE_NANOS = 50_000_000;

  /** An outside thread's context on its last stay. Weak, so that it keeps no scheduler alive. */
  private static final ThreadLocal<@Nullable WeakReference<WorkerContext>> LAST_GUEST =
      new ThreadLocal<>();

  public final Set<WorkerContext> contexts = ConcurrentHashMap.newKeySet();
  public final AtomicLong wakeUps = new AtomicLong();
  public final AtomicLong limitHits = new AtomicLong();

  private final Dispatcher dispatcher;
  private final SchedulerPolicy policy;
  private final Lifecycle lifecycle;
  private final Registration registration;
  private final ThreadLimit processLimit;
  private final boolean admitsGuests;

  private final Spares spares = new Spares();
  private final AtomicInteger workers = new AtomicInteger();
  private final AtomicInteger serials = new AtomicInteger();

  /** When the operating system last refused a thread; zero if never. */
  private volatile long refusedAt;

  WorkerPool(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    policy = dispatcher.scheduler.policy();
    lifecycle = dispatcher.lifecycle;
    registration = dispatcher.registration;
    processLimit = dispatcher.threads.threadLimit();
    // A guest runs wherever its thread happens to be, so it cannot keep a promise of placement.
    admitsGuests =
        policy.nodes().isEmpty()
            && policy.cpus().isEmpty()
            && (policy.binding() == Binding.AUTO || policy.binding() == Binding.NONE);
  }

  public int workerCount() {
    return workers.get() + (hasResident() && !lifecycle.isTerminated() ? 1 : 0);
  }

  private boolean hasResident() {
    return registration.residentThread != null;
  }

  int spareCount() {
    return spares.countUpTo(Integer.MAX_VALUE);
  }

  boolean hasSpare() {
    return spares.countUpTo(1) > 0;
  }

  /**
   * Wakes a spare or new worker; false if none can be had. Without a seat it runs its assignment as
   * overshoot.
   */
  public boolean activate(@Nullable Seat seat, @Nullable Assignment assignment, boolean steer) {
    if (!lifecycle.enter()) {
      return false;
    }
    Worker spare = spares.claim();
    if (spare != null) {
      spare.context.wakeUp.assign(assignment);
      spare.context.handOver(seat, steer);
    } else if (!startWorker(seat, assignment)) {
      limitHits.incrementAndGet();
      lifecycle.exit();
      return false;
    }
    wakeUps.incrementAndGet();
    return true;
  }

  private boolean startWorker(@Nullable Seat seat, @Nullable Assignment assignment) {
    // A timeout may be the only thing that can free the threads at the process's limit.
    if (wasJustRefused()
        || !reserveThread(assignment instanceof DueTimers timers && timers.hasOneWorker())) {
      return false;
    }
    try {
      Worker worker = dispatcher.driver.newWorker(nextName());
      worker.context.wakeUp.assign(assignment);
      worker.context.handOver(seat, /* steer= */ false);
      start(worker);
      return true;
    } catch (OutOfMemoryError refusal) {
      refusedAt = System.nanoTime();
      releaseThread();
      return false;
    }
  }

  /** Starts a serial scheduler's own worker, to which no limit applies. */
  void startResident(Worker worker) {
    if (wasJustRefused()) {
      throw new OutOfMemoryError("The system has just refused a thread");
    }
    try {
      start(worker);
    } catch (OutOfMemoryError refusal) {
      refusedAt = System.nanoTime();
      throw refusal;
    }
    registration.residentThread = worker.thread;
  }

  String nextName() {
    return policy.name() + "-worker-" + serials.incrementAndGet();
  }

  private boolean wasJustRefused() {
    return refusedAt != 0 && System.nanoTime() - refusedAt < REFUSAL_PAUSE_NANOS;
  }

  @SuppressWarnings("ThreadPriorityCheck") // The policy's choice.
  private void start(Worker worker) {
    try {
      worker.thread.setPriority(dispatcher.proxy.priority());
      contexts.add(worker.context);
      dispatcher.threads.start(worker.thread);
    } catch (OutOfMemoryError refusal) {
      contexts.remove(worker.context);
      throw refusal;
    }
  }

  private boolean reserveThread(boolean urgent) {
    for (int count = workers.get(); count < policy.maxContexts(); count = workers.get()) {
      if (workers.compareAndSet(count, count + 1)) {
        // What other schedulers hold must not cost this one its cores, or its tasks in flight.
        if (processLimit.tryReserve(urgent || count < dispatcher.inFlight.floor())) {
          return true;
        }
        workers.decrementAndGet();
        return false;
      }
    }
    return false;
  }

  private void releaseThread() {
    workers.decrementAndGet();
    processLimit.release();
  }

  void addSpare(Worker worker) {
    try {
      spares.add(worker);
    } catch (OutOfMemoryError noRoom) {
      worker.context.handOver(null, /* steer= */ false); // Dismissed, as nobody could find it.
    }
  }

  /** Fails if someone has claimed the worker. */
  boolean removeSpare(Worker worker) {
    return spares.remove(worker);
  }

  void retired(Worker worker) {
    contexts.remove(worker.context);
    releaseThread();
    Seat unused = worker.context.wakeUp.unusedOffer();
    Assignment unstarted = worker.context.wakeUp.takeAssignment();
    if (unstarted != null) {
      unstarted.ended();
    }
    if (unused != null || unstarted != null) {
      refusedAt = System.nanoTime(); // It ran out of memory as it started, and so would the next.
      dispatcher.release(unused, /* searching= */ unused != null);
      lifecycle.exit();
    }
    dispatcher.lookAgain(); // A grant may have found it neither spare nor gone.
    registration.noteIdleThread();
  }

  /** Ends the spare workers, which after termination are all there are. */
  public void dismissSpares() {
    for (Worker spare = spares.claim(); spare != null; spare = spares.claim()) {
      // The caller ends by itself, and a wait in a termination callback would eat its dismissal.
      if (spare.thread != Thread.currentThread()) {
        spare.context.handOver(null, /* steer= */ false);
      }
    }
  }

  /** Ends the spares if another scheduler is waiting for their share of the process's limit. */
  public void yieldSpares() {
    if (processLimit.isWanted()) {
      dismissSpares();
    }
  }

  public @Nullable WorkerContext admitGuest() {
    if (!admitsGuests
        || !dispatcher.driver.contextsAreWorkers()
        || lifecycle.isShutdown()
        || !lifecycle.enter()) {
      return null;
    }
    VirtualProcessor processor = null;
    try {
      processor = dispatcher.proxy.tryAcquire();
      if (processor != null) {
        return seatGuest(dispatcher.seatOf(processor));
      }
    } catch (OutOfMemoryError noRoom) {
      if (processor != null) {
        dispatcher.releaseProcessor(processor);
      }
    }
    lifecycle.exit();
    return null;
  }

  private WorkerContext seatGuest(Seat seat) {
    WorkerContext guest = guestContext();
    guest.recordedTask = Parallel.class;
    guest.inTask = true;
    contexts.add(guest);
    guest.occupy(seat);
    return guest;
  }

  private WorkerContext guestContext() {
    WeakReference<WorkerContext> known = LAST_GUEST.get();
    WorkerContext last = known == null ? null : known.get();
    if (last != null && last.dispatcher == dispatcher) {
      return last;
    }
    WorkerContext guest = new WorkerContext(dispatcher, Thread.currentThread());
    guest.observation.probe = last == null ? ThreadProbe.ofCurrentThread() : last.observation.probe;
    LAST_GUEST.set(new WeakReference<>(guest));
    return guest;
  }

  void dismissGuest(WorkerContext guest) {
    guest.queues.leave();
    contexts.remove(guest);
    Seat seat = guest.vacate();
    guest.setStalled(false);
    dispatcher.giveBack(seat, /* searching= */ false);
    lifecycle.exit();
  }
}
