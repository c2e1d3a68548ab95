package dev.baton.thread;

import dev.baton.Action;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.kernel.ThreadProbe;
import dev.baton.thread.contexts.ThreadLimit;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.dispatch.Dispatcher;
import dev.baton.thread.dispatch.PlatformDriver;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.service.Registration;
import dev.baton.thread.watch.StallDetector;
import dev.baton.verification.Explorer;
import dev.baton.verification.Race;
import dev.baton.waiting.Parker;
import dev.baton.waiting.StrictParker;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * Real schedulers with real workers, under the model checker. There is no watcher and no timer, so
 * nothing covers for a lost wake-up. A race ends by shutting its schedulers down: a worker that is
 * still asleep then is reported as a hang.
 */
public abstract class Stage extends Race {
  /** Parts that have checks of their own. */
  private static final String[] PROVEN_ELSEWHERE = {
    "dev.baton.groups.fifo.",
    "dev.baton.groups.ReadySet",
    "dev.baton.groups.LocalQueue",
    "dev.baton.resource.Rebalancer#decideAndApply",
    "dev.baton.resource.Rebalancer#updateAccounts",
    "dev.baton.resource.Rebalancer#isAnyHungry",
    "dev.baton.resource.Monitor",
    "dev.baton.thread.dispatch.SpinBudget",
    "dev.baton.thread.contexts.ThreadLimit",
    "dev.baton.thread.service.Watcher",
  };

  private final Environment environment;
  private final List<ThreadScheduler> schedulers = new ArrayList<>();
  private final Queue<Thread> workers = new ConcurrentLinkedQueue<>();
  private final AtomicInteger rolesLeft = new AtomicInteger(Explorer.rolesOf(getClass()).size());
  private volatile Throwable uncaught;

  /** The newest scheduler's, for races that play the watcher. */
  StallDetector stallDetector;

  Stage(ResourceManager resources) {
    ThreadLimit threadLimit = new ThreadLimit(8);
    environment =
        new Environment(resources) {
          @Override
          public Parker parker(Thread thread) {
            return new StrictParker(thread);
          }

          @Override
          public ThreadLimit threadLimit() {
            return threadLimit;
          }

          @Override
          public void start(Thread worker) {
            worker.setUncaughtExceptionHandler((thread, failure) -> uncaught = failure);
            worker.start();
            workers.add(worker);
          }

          @Override
          public boolean isBlocked(Thread thread, ThreadProbe probe) {
            return true; // The worst answer. The true one would vary with how Lincheck holds
            // threads.
          }

          @Override
          ExitGuard newExitGuard() {
            return new ExitGuard(origin()) {
              @Override
              public void hold() {} // Its thread would outlive the race.
            };
          }

          @Override
          void watch(Registration registration) {}
        };
  }

  static void check(Class<? extends Race> race) {
    Explorer.checkRace(race, 150, PROVEN_ELSEWHERE);
  }

  final ThreadScheduler scheduler() {
    return scheduler(SchedulerPolicy.builder());
  }

  final ThreadScheduler scheduler(SchedulerPolicy.Builder policy) {
    return scheduler(policy, PlatformDriver::new);
  }

  final ThreadScheduler scheduler(
      SchedulerPolicy.Builder policy, Function<Dispatcher, ContextDriver> drivers) {
    policy.name("checked").uncaughtExceptionHandler((thread, failure) -> uncaught = failure);
    ThreadScheduler scheduler = new ThreadScheduler(policy.build(), environment, drivers);
    schedulers.add(scheduler);
    stallDetector = scheduler.stallDetector;
    return scheduler;
  }

  /** Submits a task that may throw, which fails the race. */
  final void execute(Scheduler scheduler, Action task) {
    scheduler.execute(
        () -> {
          try {
            task.run();
          } catch (Exception failure) {
            uncaught = failure;
          }
        });
  }

  /** The last role out waits for the workers, which Lincheck would leave running. */
  @Override
  public final void leave() throws InterruptedException {
    if (rolesLeft.decrementAndGet() == 0) {
      for (Thread worker = workers.poll(); worker != null; worker = workers.poll()) {
        worker.join();
      }
    }
  }

  @Validate
  public final void endsAtRest() {
    if (uncaught != null) {
      throw new AssertionError(uncaught);
    }
    for (ThreadScheduler scheduler : schedulers) {
      Explorer.require(scheduler.isTerminated(), "the scheduler terminates");
      Explorer.require(scheduler.dispatcher.proxy.active() == 0, "no virtual processor is kept");
    }
    checkOutcome();
  }

  /** Checks what is particular to a race, after all its threads have ended. */
  void checkOutcome() {}
}
