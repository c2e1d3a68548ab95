package dev.baton.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import dev.baton.Action;
import dev.baton.Event;
import dev.baton.MessageLoop;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.spi.SchedulerProvider;
import dev.baton.testkit.Simulation.Fault;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler that runs one context at a time, in an order that a seed chooses, on a virtual clock.
 *
 * <p>Nothing runs except within {@link #invoke}, {@link #run}, {@link #advance} and {@link #close},
 * so put the whole test inside one of the first two. Schedulers that the test creates there join
 * the same order and clock. The clock jumps to the next timer when everything waits.
 *
 * <p>Those four methods throw a {@link ScheduleFailure} on a deadlock, on an exception that reaches
 * no handler, and at the limit on steps. The scheduler's tasks are then stopped, and it runs no
 * more.
 *
 * <p>Contexts change places only at Baton's own calls. So it finds no race between two of those,
 * and no fault that depends on the memory model.
 *
 * <p>Those calls are forks, submissions, messages, waits, locks, yields, wake-ups, loop chunks and
 * tests for cancellation. A task inside a {@code synchronized} block is paused only if it waits or
 * yields there. Queued tasks begin in any order, whatever the protocol or {@code maxConcurrency},
 * except on a serial scheduler or a message loop. Threads are reused, with their thread-locals.
 * After a failure each task is unwound with an {@link Error}, so {@code finally} blocks run.
 *
 * <p>A periodic timer keeps a deadlocked program moving until the limit on steps. A wait that only
 * a foreign thread would end counts as a deadlock until such a thread has called the scheduler. An
 * exception in a {@link CompletableFuture} is not seen until the test asks for its result.
 */
public final class TestScheduler extends ForwardingScheduler {
  /** A test, which is run once for each seed and so makes its own state. */
  @FunctionalInterface
  public interface Scenario {
    void run(TestScheduler scheduler) throws Exception;
  }

  /** JUnit's methods may throw anything. */
  interface Body {
    void run() throws Throwable;
  }

  private final long seed;
  private final String replay;
  private final Simulation simulation;
  private final SimulatedSchedulers schedulers;
  private final Scheduler scheduler;
  private final AtomicBoolean busy = new AtomicBoolean();
  private volatile Duration patience = Duration.ofSeconds(10);
  private volatile boolean ended;
  private boolean warned;

  /**
   * @param replay the line of code that runs this seed again
   */
  TestScheduler(long seed, String replay) {
    this.seed = seed;
    this.replay = replay;
    simulation = new Simulation(seed);
    schedulers = new SimulatedSchedulers(simulation);
    scheduler = schedulers.create(SchedulerPolicy.builder().name("test").build());
  }

  /** Returns a scheduler whose order of events depends on the seed alone. */
  public static TestScheduler withSeed(long seed) {
    return new TestScheduler(seed, "TestScheduler.withSeed(" + literal(seed) + ")");
  }

  /**
   * Runs a test under the seeds from 0 to {@code seeds - 1}, each on a new scheduler.
   *
   * @throws ScheduleFailure for the first that fails
   */
  public static void explore(int seeds, Scenario test) {
    checkArgument(seeds >= 1, "seeds is %s; allowed: 1 or more", seeds);
    for (int seed = 0; seed < seeds; seed++) {
      replay(seed, test);
    }
  }

  /**
   * Runs a test under one seed, as {@link #explore} does.
   *
   * @throws ScheduleFailure if it fails
   */
  public static void replay(long seed, Scenario test) {
    requireNonNull(test, "test");
    try (TestScheduler scheduler =
        new TestScheduler(seed, "TestScheduler.replay(" + literal(seed) + ", test)")) {
      Throwable thrown = scheduler.attempt(() -> test.run(scheduler));
      if (thrown != null) {
        throw scheduler.failWith(thrown);
      }
    }
  }

  static String literal(long seed) {
    return seed + (seed == (int) seed ? "" : "L");
  }

  public long seed() {
    return seed;
  }

  /** Sets how many steps the whole schedule may take. The default is a million. */
  public void setStepLimit(long steps) {
    checkArgument(steps >= 1, "steps is %s; allowed: 1 or more", steps);
    synchronized (simulation) {
      simulation.stepLimit = steps;
    }
  }

  /**
   * Sets how long, in real time, a task may compute without a step, and everything may be blocked
   * outside Baton. The default is ten seconds. It holds from the next {@link #invoke} on.
   */
  public void setPatience(Duration patience) {
    checkArgument(
        patience.compareTo(Duration.ZERO) > 0,
        "patience is %s; allowed: longer than zero",
        patience);
    this.patience = patience;
  }

  // Running.

  /**
   * Runs a task, and with it all other work, until it has ended and nothing else is ready. Its own
   * exception is thrown as {@link Scheduler#invoke} says, and carries a suppressed {@link
   * ScheduleFailure} with the seed and the steps.
   */
  @Override
  public <T extends @Nullable Object> T invoke(Callable<T> task) {
    requireNonNull(task, "task");
    if (simulation.caller() != null) {
      return scheduler.invoke(task);
    }
    List<T> result = new ArrayList<>(1);
    Throwable thrown = attempt(() -> result.add(scheduler.invoke(task)));
    if (thrown == null) {
      return result.get(0);
    }
    thrown.addSuppressed(
        Reports.of(
            simulation, new Fault("The test threw this exception", null, false), seed, replay));
    Throwables.throwIfUnchecked(thrown);
    throw new CompletionException(thrown);
  }

  /** Like {@link #invoke}, without a result. */
  public void run(Action test) {
    requireNonNull(test, "test");
    invoke(
        () -> {
          test.run();
          return true;
        });
  }

  /** Moves the clock on, and returns when all that was due by then has run as far as it can. */
  public void advance(Duration time) {
    checkArgument(!time.isNegative(), "time is %s; allowed: zero or longer", time);
    long nanos = TimeUnit.NANOSECONDS.convert(time);
    checkArgument(
        nanos < Long.MAX_VALUE - simulation.clock.nanos(),
        "time is %s; the clock ends after 292 years",
        time);
    runHere(() -> simulation.advance(nanos));
  }

  /**
   * Waits for a stage, and throws as {@link CompletableFuture#join} does. That method would block
   * where this scheduler cannot see.
   */
  public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    CompletableFuture<T> future = stage.toCompletableFuture();
    runHere(
        () -> {
          Event done = new Event();
          CompletableFuture<T> unused = future.whenComplete((value, failure) -> done.set());
          done.await();
        });
    return future.join();
  }

  /** Like {@link #run}, but a task of a scheduler that has joined this one stays where it is. */
  private void runHere(Action body) {
    Scheduler home = simulation.caller() != null ? Scheduler.current() : this;
    home.invoke(
        () -> {
          body.run();
          return true;
        });
  }

  /** Runs a body as the test, and returns what it threw, if anything. */
  @Nullable Throwable attempt(Body body) {
    checkState(!ended, "The test scheduler has been closed, or its schedule has failed");
    checkState(busy.compareAndSet(false, true), "Another thread is running the test scheduler");
    try {
      AtomicReference<@Nullable Throwable> thrown = new AtomicReference<>();
      simulation.expectTest(true);
      try {
        scheduler.execute(() -> thrown.set(thrownBy(body)));
      } finally {
        simulation.expectTest(false);
      }
      new Supervisor(simulation, patience).run(/* awaitsEscapees= */ false);
      Throwable failure = thrown.get();
      if (failure != null && simulation.fault != null) {
        throw failWith(failure); // The fault came later, and is likely to follow from this.
      }
      throwIfFaulty();
      return failure;
    } finally {
      busy.set(false);
    }
  }

  private @Nullable Throwable thrownBy(Body body) {
    try {
      body.run();
      return null;
    } catch (Throwable failure) {
      simulation.noteThrow(failure);
      return simulation.fault == null ? failure : null;
    }
  }

  @Override
  Scheduler delegate() {
    return scheduler;
  }

  /** A caller that went on to wait for the work would otherwise hang. */
  @Override
  Scheduler forWork() {
    checkState(
        busy.get() || scheduler.isShutdown(),
        "A test scheduler runs nothing by itself: make this call inside its run() or invoke()");
    return scheduler;
  }

  // What the code under test can be given.

  /** The virtual time, which begins at midnight UTC on 1 January 2000. */
  public InstantSource clock() {
    return simulation.clock::instant;
  }

  /**
   * The virtual time in nanoseconds, from zero. This is the scale of {@link MessageLoop#postAt}.
   */
  public Ticker ticker() {
    return new Ticker() {
      @Override
      public long read() {
        return simulation.clock.nanos();
      }
    };
  }

  /** For a scheduler that is created before the test runs, and is to join its order and clock. */
  public SchedulerProvider provider() {
    return schedulers;
  }

  // What has happened.

  /** The latest 200 steps, with their source lines. */
  public List<String> steps() {
    synchronized (simulation) {
      return simulation.trace.lines();
    }
  }

  /** What took the order of events out of the seed's hands, and where; empty if nothing has. */
  public Optional<String> whyNotReplayable() {
    return Optional.ofNullable(simulation.uncontrolled);
  }

  // Ending.

  /**
   * Shuts down this scheduler and those that have joined it, and drops their timers. The clock does
   * not move. From inside the test it only begins an orderly shutdown of this one.
   *
   * @throws ScheduleFailure if a task is left running, or an exception is in a future that nobody
   *     read
   */
  @Override
  public void close() {
    if (simulation.caller() != null) {
      scheduler.shutdown();
    } else if (!ended) {
      checkState(busy.compareAndSet(false, true), "Another thread is running the test scheduler");
      try {
        shutDownAll();
      } finally {
        ended = true;
        busy.set(false);
      }
    }
  }

  private void shutDownAll() {
    schedulers.all().forEach(Scheduler::shutdown);
    new Supervisor(simulation, patience).run(/* awaitsEscapees= */ true);
    synchronized (simulation) {
      if (!simulation.begun.isEmpty()) {
        simulation.fail(new Fault("The test has ended, but left tasks running", null, true));
      }
    }
    schedulers.failIfAnyFutureIsUnread();
    throwIfFaulty();
    if (!schedulers.all().stream().allMatch(Scheduler::isTerminated)) {
      schedulers.all().forEach(Scheduler::shutdownNow);
      new Supervisor(simulation, patience).run(/* awaitsEscapees= */ true);
      throwIfFaulty();
    }
  }

  private void throwIfFaulty() {
    Fault fault = simulation.fault;
    if (fault != null) {
      throw stop(fault);
    }
    String cause = simulation.uncontrolled;
    if (cause != null && !warned) {
      warned = true;
      System.getLogger(TestScheduler.class.getName())
          .log(System.Logger.Level.WARNING, Reports.notReplayable(seed, cause));
    }
  }

  /** Ends the schedule because the test has thrown an exception. */
  ScheduleFailure failWith(Throwable thrown) {
    return stop(new Fault("The test failed: " + thrown, thrown, false));
  }

  private ScheduleFailure stop(Fault fault) {
    ended = true;
    simulation.fail(fault);
    ScheduleFailure failure = Reports.of(simulation, fault, seed, replay);
    new Supervisor(simulation, patience).unwindActors();
    schedulers.all().forEach(Scheduler::shutdownNow);
    return failure;
  }

  @Override
  public String toString() {
    return "TestScheduler[seed " + seed + "]";
  }
}
