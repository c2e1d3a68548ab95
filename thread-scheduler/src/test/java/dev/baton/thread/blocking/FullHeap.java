package dev.baton.thread.blocking;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Ticker;
import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.MessageLoop;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.spi.Timers;
import dev.baton.thread.Environment;
import dev.baton.thread.Fixtures;
import dev.baton.thread.timer.TimerThread;
import dev.baton.waiting.ContextThread;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The program behind {@link FullHeapTest}. It brings each scenario to just before a hand-over,
 * fills the heap, lets them all go, and frees the heap. A loaded machine can only make a hand-over
 * miss the full heap; what is checked afterwards holds either way.
 */
@SuppressWarnings({"UnnecessaryLambda", "LockNotBeforeTry"}) // Both prepare for the full heap.
final class FullHeap {
  private static final int ROUNDS = 2;
  private static final long STEP_NANOS = 30_000_000;
  private static final long PATIENCE_NANOS = SECONDS.toNanos(30);
  private static final Runnable NOTHING = () -> {};

  private static final Throwable[] uncaught = new Throwable[64];
  private static final AtomicInteger uncaughtCount = new AtomicInteger();

  private static Object[] ballast;

  private final Fixtures fixtures = new Fixtures();
  private final List<Scenario> scenarios = new ArrayList<>();

  private FullHeap() {}

  public static void main(String[] arguments) {
    // Printing on the full heap would break the classes that print, and hide the real failure.
    Thread.setDefaultUncaughtExceptionHandler(FullHeap::remember);
    try {
      new FullHeap().play(0, /* full= */ false); // Loading classes takes memory too.
      for (int seed = 1; seed <= ROUNDS; seed++) {
        new FullHeap().play(seed, /* full= */ true);
      }
    } catch (Throwable failure) {
      ballast = null;
      failure.printStackTrace();
      for (int index = 0; index < Math.min(uncaughtCount.get(), uncaught.length); index++) {
        uncaught[index].printStackTrace();
      }
      System.exit(1); // A scheduler that is stuck keeps the JVM alive.
    }
  }

  private static void remember(Thread unused, Throwable failure) {
    uncaught[uncaughtCount.getAndIncrement() % uncaught.length] = failure;
  }

  private void play(int seed, boolean full) throws Exception {
    timersComeDue();
    aSleepEnds();
    anEventIsSet();
    aLockIsReleased();
    aSlotIsPassedOn(/* inGroup= */ false);
    aSlotIsPassedOn(/* inGroup= */ true);
    aFutureHasItsTurn();
    tasksYield();
    aTaskFails();
    aSchedulerEnds();
    Collections.shuffle(scenarios, new Random(seed));
    Scenario[] order = scenarios.toArray(new Scenario[0]);
    for (Scenario scenario : order) {
      if (full) {
        fill(); // Again, as the last scenario may have left garbage.
      }
      scenario.trigger.run();
      LockSupport.parkNanos(full ? STEP_NANOS : 1);
    }
    ballast = null;
    for (Scenario scenario : order) {
      scenario.check();
    }
  }

  private static void fill() {
    for (int length = ballast == null ? 1 << 15 : 1; length > 0; length /= 32) {
      try {
        while (true) {
          Object[] block = new Object[length];
          block[0] = ballast;
          ballast = block;
        }
      } catch (OutOfMemoryError full) {
        // Smaller blocks may still fit.
      }
    }
  }

  private void timersComeDue() {
    Scenario scenario = new Scenario("timers come due");
    Future<?> timer = scenario.scheduler.schedule(() -> {}, 1, HOURS);
    MessageLoop loop = scenario.scheduler.createLoop("loop");
    loop.postDelayed(scenario.done::incrementAndGet, Duration.ofHours(1), null);
    scenario.awaitTimers();
    scenario.trigger = scenario::passTwoHours;
    scenario.outcome = () -> timer.isDone() && scenario.done.get() == 1;
  }

  private void aSleepEnds() {
    Scenario scenario = new Scenario("a sleep ends");
    scenario.startAndAwaitSleep(() -> Context.sleep(Duration.ofHours(1)));
    scenario.trigger = scenario::passTwoHours;
  }

  private void anEventIsSet() {
    Scenario scenario = new Scenario("an event is set");
    Event event = new Event();
    for (int waiter = 0; waiter < 3; waiter++) {
      scenario.startAndAwaitSleep(event::await);
    }
    scenario.trigger = event::set;
  }

  private void aLockIsReleased() {
    Scenario scenario = new Scenario("a lock is released");
    Lock lock = Locks.newLock();
    lock.lock();
    for (int waiter = 0; waiter < 3; waiter++) {
      scenario.startAndAwaitSleep(
          () -> {
            lock.lock();
            lock.unlock();
          });
    }
    scenario.trigger = lock::unlock;
  }

  private void aSlotIsPassedOn(boolean inGroup) {
    Scenario scenario =
        new Scenario("a slot is passed on", SchedulerPolicy.builder().maxInFlight(1));
    Executor executor = inGroup ? scenario.scheduler.createGroup("group") : scenario.scheduler;
    scenario.startAtGate(() -> {});
    for (int held = 0; held < 3; held++) {
      scenario.start(executor, () -> {});
    }
  }

  private void aFutureHasItsTurn() {
    Scenario scenario =
        new Scenario("a future has its turn", SchedulerPolicy.builder().maxInFlight(1));
    scenario.startAtGate(() -> {});
    scenario.outcome = scenario.scheduler.submit(NOTHING)::isDone;
  }

  private void tasksYield() {
    Scenario scenario = new Scenario("tasks yield");
    scenario.startAtGate(
        () -> {
          scenario.scheduler.execute(NOTHING);
          Context.yieldNow();
        });
    scenario.startAtGate(Context::yieldNow);
  }

  private void aTaskFails() {
    Scenario scenario = new Scenario("a task fails");
    scenario.startAtGate(() -> scenario.scheduler.createGroup("needs memory"));
  }

  private void aSchedulerEnds() {
    Scenario scenario = new Scenario("a scheduler ends");
    scenario.startAtGate(() -> {});
    scenario.scheduler.shutdown();
  }

  /** A scheduler on its own clock, and tasks that must each end once, if only with an error. */
  private final class Scenario extends Ticker {
    final Scheduler scheduler;
    final AtomicInteger done = new AtomicInteger();

    /** Runs on the full heap, so it allocates nothing of its own. */
    Runnable trigger = () -> this.open = true;

    BooleanSupplier outcome = () -> done.get() == this.started;

    private final String name;
    private final AtomicLong now = new AtomicLong();
    private final TimerThread timers = new TimerThread(this, FullHeap::spawn, Fixtures.WATCHER);
    private int started;
    private volatile boolean open;

    Scenario(String name) {
      this(name, SchedulerPolicy.builder());
    }

    Scenario(String name, SchedulerPolicy.Builder policy) {
      this.name = name;
      Environment environment =
          new Environment(Fixtures.machine(1, 2)) {
            @Override
            public Timers timers() {
              return timers;
            }
          };
      scheduler = fixtures.create(environment, policy);
      scenarios.add(this);
    }

    @Override
    public long read() {
      return now.get();
    }

    void passTwoHours() {
      now.addAndGet(HOURS.toNanos(2));
      timers.wake();
    }

    /** Returns once the timers that were set so far have had their turn to be filed. */
    void awaitTimers() {
      await("a timer runs", scheduler.schedule(NOTHING, 0, NANOSECONDS)::isDone);
    }

    void start(Executor executor, Action task) {
      started++;
      executor.execute(
          () -> {
            try {
              task.run();
            } catch (Exception failure) {
              throw new AssertionError(failure);
            } finally {
              done.incrementAndGet();
            }
          });
    }

    void startAndAwaitSleep(Action task) {
      Thread[] runner = new Thread[1];
      AtomicInteger begun = new AtomicInteger();
      start(
          scheduler,
          () -> {
            runner[0] = Thread.currentThread();
            begun.set(1);
            task.run();
          });
      await(
          "a task sleeps", () -> begun.get() == 1 && runner[0].getState() == Thread.State.WAITING);
    }

    /** Starts a task that stays on its thread until the trigger, and then goes on. */
    void startAtGate(Action rest) {
      AtomicInteger begun = new AtomicInteger();
      start(
          scheduler,
          () -> {
            begun.set(1);
            while (!open) {
              pauseInPlace();
            }
            rest.run();
          });
      await("a task starts", () -> begun.get() == 1);
    }

    void check() {
      await("what was under way ends", outcome);
      if (!scheduler.isShutdown()) {
        await("a new task runs", scheduler.submit(NOTHING)::isDone);
        awaitTimers();
        scheduler.shutdown();
      }
      await("the scheduler terminates", scheduler::isTerminated);
      await("no task ran twice", outcome);
    }

    private void await(String expectation, BooleanSupplier condition) {
      long start = System.nanoTime();
      while (!condition.getAsBoolean()) {
        if (System.nanoTime() - start > PATIENCE_NANOS) {
          throw new AssertionError(
              name + ": expected that " + expectation + "\n" + scheduler.dump());
        }
        LockSupport.parkNanos(200_000);
      }
    }
  }

  /** A virtual thread spins, since parking would take it off its carrier. */
  private static void pauseInPlace() {
    if (Thread.currentThread() instanceof ContextThread) {
      LockSupport.parkNanos(1_000_000);
    } else {
      Thread.onSpinWait();
    }
  }

  private static void spawn(Runnable body) {
    Thread thread = new Thread(body, "timer");
    thread.setDaemon(true);
    thread.start();
  }
}
