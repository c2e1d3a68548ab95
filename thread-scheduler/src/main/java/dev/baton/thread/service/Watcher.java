package dev.baton.thread.service;

import dev.baton.internal.Schedulers;
import dev.baton.internal.StackHeadroom;
import dev.baton.resource.threads.ServiceThread;
import dev.baton.thread.service.Watched.Urgency;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that looks at every {@link Watched} scheduler. It ticks only while work is waiting
 * behind a running task, sleeps without a timer otherwise, and ends soon after the last scheduler.
 */
public final class Watcher extends ServiceThread {
  private static final long REVOKED_NANOS = 10_000;
  private static final long SUSPECT_NANOS = 100_000;
  private static final long RUN_NEXT_NANOS = 350_000;
  private static final long WAITING_NANOS = 1_500_000;

  /** With many threads to look at, the watcher rests longer between looks. */
  private static final int REST_PER_LOOK = 10;

  /**
   * Most looks leave out the schedulers and contexts that have no seat and gave no cause last time.
   * One that takes in all of them comes after this long for each, which is a hundred times what it
   * costs.
   */
  private static final long THOROUGH_NANOS_PER_CONTEXT = 30_000;

  /** A look at an idle scheduler costs as much as one at so many contexts. */
  private static final int CONTEXTS_PER_SCHEDULER = 3;

  /** Where the collector puts the schedulers that a program has dropped. */
  static final ReferenceQueue<Watched> COLLECTED = new ReferenceQueue<>();

  private static final Set<Registration> SCHEDULERS = ConcurrentHashMap.newKeySet();

  /** Those that every look takes in. One that is missing only waits for a thorough look. */
  static final Set<Registration> IN_VIEW = ConcurrentHashMap.newKeySet();

  private static final Set<BooleanSupplier> DUTIES = ConcurrentHashMap.newKeySet();
  private static final Watcher INSTANCE = new Watcher();
  private static volatile boolean armed;
  private static volatile @Nullable Runnable atEnd;

  /** The next rest while work merely waits. Short after a find, as its successor may block too. */
  private long waitingNanos = WAITING_NANOS;

  private long thoroughAt = System.nanoTime();
  private int contextCount;
  private boolean coreWantedOutOfView;

  private Watcher() {
    super("baton-watcher");
    Schedulers.alertAllContextsWith(new Alerter());
  }

  /** Starts the thread now, since it is needed most when the system refuses new ones. */
  public static void watch(Registration scheduler) {
    Retry.load();
    synchronized (INSTANCE) { // So that the thread cannot end between the two.
      INSTANCE.ensureRunning();
      IN_VIEW.add(scheduler);
      SCHEDULERS.add(scheduler);
    }
  }

  /** Stands in for a thread that the system refused: calls a duty until it returns false. */
  public static void takeOn(BooleanSupplier duty) {
    synchronized (INSTANCE) {
      INSTANCE.ensureRunning();
      DUTIES.add(duty);
    }
    arm();
  }

  public static void forget(Registration scheduler) {
    SCHEDULERS.remove(scheduler);
    IN_VIEW.remove(scheduler);
    if (SCHEDULERS.isEmpty()) {
      wake();
    }
  }

  /** Only an interrupt ends the thread's wait for the collector. */
  private static void wake() {
    Thread watcher = INSTANCE.thread();
    if (watcher != null) {
      watcher.interrupt();
    }
  }

  /** Names what the thread does last, each time that it ends for want of schedulers. */
  public static void onEnd(Runnable action) {
    atEnd = action;
  }

  public static boolean hasSchedulers() {
    return !SCHEDULERS.isEmpty();
  }

  /** Every scheduler that has not terminated. */
  public static List<Watched> schedulers() {
    return SCHEDULERS.stream().map(Registration::get).filter(Objects::nonNull).toList();
  }

  /** Call after doing something that needs watching. */
  public static void arm() {
    if (!armed) {
      armed = true;
      wake();
    }
  }

  /** Like {@link #arm}, from a stack of any depth. */
  public static void armWithHeadroom() {
    if (!armed) {
      StackHeadroom.require();
      arm();
    }
  }

  @Override
  protected boolean isNeeded() {
    return armed || !SCHEDULERS.isEmpty() || !DUTIES.isEmpty();
  }

  @Override
  protected void ended() {
    Runnable action = atEnd;
    if (action != null) {
      action.run();
    }
  }

  @Override
  protected boolean serve() {
    if (armed) {
      for (long pause = RUN_NEXT_NANOS; pause > 0; pause = lookOrDisarm()) {
        rest(pause);
      }
    } else if (SCHEDULERS.isEmpty()) {
      return false;
    } else {
      awaitCollected();
    }
    return true;
  }

  /** Returns how long to rest before the next look, or zero if it has disarmed. */
  private long lookOrDisarm() {
    long start = System.nanoTime();
    boolean thorough = isThoroughLookDue(start);
    Urgency urgency = look(start, thorough);
    if (urgency == Urgency.NONE) {
      // Pairs with arm(): whoever saw this still armed acted before the second look.
      armed = false;
      urgency = look(start, thorough);
      if (urgency == Urgency.NONE) {
        return 0;
      }
      armed = true;
    }
    long pause = pauseAfter(urgency);
    // A slow look may only have started a thread, or been preempted, so it never delays by much.
    return Math.max(pause, Math.min(REST_PER_LOOK * (System.nanoTime() - start), 3 * pause));
  }

  private boolean isThoroughLookDue(long now) {
    boolean due = now - thoroughAt >= contextCount * THOROUGH_NANOS_PER_CONTEXT;
    if (due) {
      thoroughAt = now;
    }
    return due;
  }

  private long pauseAfter(Urgency urgency) {
    waitingNanos =
        switch (urgency) {
          case REVOKED -> REVOKED_NANOS;
          case SUSPECT -> Math.min(waitingNanos, SUSPECT_NANOS);
          default -> Math.min(2 * waitingNanos, WAITING_NANOS);
        };
    return urgency == Urgency.RUN_NEXT ? Math.min(waitingNanos, RUN_NEXT_NANOS) : waitingNanos;
  }

  /** Only a thorough look can find that nothing needs watching. */
  private Urgency look(long now, boolean thorough) {
    try {
      Retry.runDeferred();
      release(COLLECTED.poll());
      for (Iterator<BooleanSupplier> duties = DUTIES.iterator(); duties.hasNext(); ) {
        if (!duties.next().getAsBoolean()) {
          duties.remove();
        }
      }
      Urgency urgency = thorough && DUTIES.isEmpty() ? Urgency.NONE : Urgency.WAITING;
      Set<Registration> seen = thorough ? SCHEDULERS : IN_VIEW;
      boolean coreWanted = !thorough && coreWantedOutOfView;
      int contexts = 0;
      for (Registration registration : seen) {
        Watched scheduler = registration.get();
        if (scheduler != null) {
          coreWanted |= scheduler.wantsCore();
          contexts += CONTEXTS_PER_SCHEDULER + scheduler.workerCount();
        }
      }
      if (thorough) {
        contextCount = contexts;
        coreWantedOutOfView = coreWanted;
      }
      for (Registration registration : seen) {
        Watched scheduler = registration.get();
        Urgency own =
            scheduler == null ? Urgency.NONE : lookAt(scheduler, now, coreWanted, thorough);
        registration.noteLook(own != Urgency.NONE);
        urgency = urgency.or(own);
      }
      return urgency;
    } catch (OutOfMemoryError | InternalError | LinkageError noRoom) {
      // The last two are what the JVM makes of the first while it links a call.
      Retry.pause();
      return Urgency.WAITING; // Memory may come back, and nobody else would do this work.
    } catch (RuntimeException | Error failure) {
      return survive(failure);
    }
  }

  /** What goes wrong with one scheduler must not leave those after it unwatched. */
  private Urgency lookAt(Watched scheduler, long now, boolean coreWanted, boolean thorough) {
    try {
      return scheduler.look(now, coreWanted, thorough);
    } catch (RuntimeException failure) {
      return survive(failure);
    }
  }

  private Urgency survive(Throwable failure) {
    report(failure);
    Retry.pause();
    return Urgency.WAITING;
  }

  private static void release(@Nullable Reference<? extends Watched> collected) {
    for (Reference<?> next = collected; next != null; next = COLLECTED.poll()) {
      Registration registration = (Registration) next;
      SCHEDULERS.remove(registration);
      IN_VIEW.remove(registration);
      registration.releaseResources();
    }
  }

  private static void awaitCollected() {
    try {
      release(COLLECTED.remove());
    } catch (InterruptedException | OutOfMemoryError woken) {
      // The second is what a full heap makes of the first.
    }
  }

  private static void rest(long nanos) {
    long start = System.nanoTime();
    for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
      LockSupport.parkNanos(left);
      Thread.interrupted();
    }
  }

  /** A lambda would slow a cold start. */
  private static final class Alerter implements Runnable {
    @Override
    public void run() {
      for (Registration registration : SCHEDULERS) {
        Watched scheduler = registration.get();
        if (scheduler != null) {
          scheduler.alertContexts();
        }
      }
    }
  }
}
