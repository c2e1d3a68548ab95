package dev.baton.clients;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a class's tests under both protocols, on one virtual processor and on four. */
@ParameterizedClass(name = "{0} on {1}")
@CsvSource({"CACHE_LOCAL, 1", "CACHE_LOCAL, 4", "FAIR, 1", "FAIR, 4"})
public abstract class OnEachPolicy {
  @Parameter(0)
  SchedulingProtocol protocol;

  @Parameter(1)
  int processors;

  protected Scheduler scheduler;
  protected final Queue<Throwable> uncaught = new ConcurrentLinkedQueue<>();

  @BeforeEach
  final void createScheduler() {
    scheduler =
        Scheduler.create(
            SchedulerPolicy.builder()
                .name("client")
                .protocol(protocol)
                .minConcurrency(processors)
                .maxConcurrency(processors)
                .uncaughtExceptionHandler((thread, failure) -> uncaught.add(failure))
                .build());
  }

  @AfterEach
  final void leavesNothingBehind() throws InterruptedException {
    // Timers outlive shutdown, so this also finds one that the client failed to cancel.
    scheduler.shutdown();
    boolean ended = scheduler.awaitTermination(30, SECONDS);
    String dump = ended ? "" : scheduler.dump();
    List<Runnable> left = scheduler.shutdownNow();
    assertThat(ended).as("Terminated, but left %s in%n%s", left, dump).isTrue();
    assertThat(uncaught).isEmpty();
  }

  /** Returns the value, if the caller is one of the scheduler's tasks. */
  protected final <T> T onScheduler(T value) {
    assertThat(Thread.currentThread().getName()).startsWith("client-worker-");
    assertThat(Scheduler.current()).isSameAs(scheduler);
    return value;
  }

  /** A task that blocks, without telling Baton, until it is interrupted. */
  protected static final class Sleeper implements Runnable {
    public final CountDownLatch started = new CountDownLatch(1);
    public final CountDownLatch interrupted = new CountDownLatch(1);

    public Sleeper() {}

    @Override
    public void run() {
      started.countDown();
      try {
        Thread.sleep(Long.MAX_VALUE);
      } catch (InterruptedException e) {
        interrupted.countDown();
        Thread.currentThread().interrupt(); // Must not reach the thread's next task.
      }
    }
  }
}
