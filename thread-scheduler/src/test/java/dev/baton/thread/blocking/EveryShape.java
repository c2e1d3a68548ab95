package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Action;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.thread.Fixtures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a class's tests with one, two and many virtual processors, under both protocols. */
@ParameterizedClass
@CsvSource({"1,CACHE_LOCAL", "2,CACHE_LOCAL", "8,CACHE_LOCAL", "1,FAIR", "2,FAIR", "8,FAIR"})
abstract class EveryShape {
  static final Duration BRIEF = Duration.ofMillis(5);
  static final Duration NEVER = Duration.ofDays(1);

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Parameter(0)
  int processors;

  @Parameter(1)
  SchedulingProtocol protocol;

  Scheduler scheduler;

  @BeforeEach
  void createScheduler() {
    scheduler = create(SchedulerPolicy.builder());
  }

  Scheduler create(SchedulerPolicy.Builder policy) {
    return fixtures.create(processors, policy.protocol(protocol));
  }

  Future<?> start(Action task) {
    return start(scheduler, task);
  }

  static Future<?> start(Scheduler on, Action task) {
    return on.submit(
        () -> {
          task.run();
          return null;
        });
  }

  /** Runs a task on a worker. Its failed assertions fail the test. */
  void onWorker(Action task) throws Exception {
    start(task).get();
  }

  TaskGroup openGroup() {
    try (Scheduler.Attachment attached = scheduler.attach()) {
      return TaskGroup.open();
    }
  }

  static void awaitAll(List<? extends Future<?>> futures) throws Exception {
    for (Future<?> future : futures) {
      future.get();
    }
  }

  /** A task that records how it ended, and lets a test wait until it is asleep. */
  static final class Sleeper implements Action {
    private final Action body;
    private final CompletableFuture<Thread> thread = new CompletableFuture<>();
    private final CompletableFuture<Throwable> ending = new CompletableFuture<>();

    Sleeper(Action body) {
      this.body = body;
    }

    /** Starts a body as a plain task, and returns once it sleeps. */
    static Sleeper on(Scheduler scheduler, Action body) {
      Sleeper sleeper = new Sleeper(body);
      scheduler.execute(sleeper::run);
      return sleeper.asleep();
    }

    /** Starts a body on an outside thread, and returns once it sleeps. */
    static Sleeper outside(Action body) {
      Sleeper sleeper = new Sleeper(body);
      new Thread(sleeper::run).start();
      return sleeper.asleep();
    }

    @Override
    public void run() {
      thread.complete(Thread.currentThread());
      ending.complete(catchThrowable(body::run));
    }

    Sleeper asleep() {
      Thread runner = thread.join();
      eventually(
          () ->
              ending.isDone()
                  || runner.getState() == Thread.State.WAITING
                  || runner.getState() == Thread.State.TIMED_WAITING);
      return this;
    }

    void interrupt() {
      thread.join().interrupt();
    }

    boolean hasEnded() {
      return ending.isDone();
    }

    /** Waits for the end, and returns what the body threw, or null. */
    Throwable ending() {
      return ending.join();
    }
  }
}
