package dev.baton.usermode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Topology;
import dev.baton.thread.WatcherlessEnvironment;
import dev.baton.thread.recording.Recording;
import dev.baton.usermode.internal.UserModeFactory;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@EnabledForJreRange(min = JRE.JAVA_21)
class DiagnosticsTest extends OnUserMode {
  /** Longer than the threshold of a Block event. */
  private static final long NAP_MILLIS = 30;

  @Test
  void metricsCountVirtualThreadsAsContexts() throws Exception {
    Scheduler scheduler = createUnwatched(SchedulerPolicy.builder());
    CountDownLatch open = new CountDownLatch(1);
    for (int task = 0; task < 50; task++) {
      scheduler.execute(checked(open::await));
    }
    VirtualThreads.factory(scheduler).newThread(checked(open::await)).start();
    eventually(() -> scheduler.metrics().tasksRun() == 51);
    eventually(() -> scheduler.metrics().activeProcessors() == 0);
    SchedulerMetrics waiting = scheduler.metrics();
    assertThat(waiting.contexts()).isEqualTo(51);
    assertThat(waiting.blockedContexts()).isEqualTo(51);
    assertThat(waiting.spareContexts()).isZero();

    open.countDown();
    eventually(() -> scheduler.metrics().contexts() <= 50);
    eventually(() -> scheduler.metrics().spareContexts() == scheduler.metrics().contexts());
    assertThat(scheduler.metrics().blockedContexts()).isZero();
  }

  @Test
  void aDumpNamesTheMountedThreadAndGroupsThoseThatWait() throws Exception {
    Scheduler scheduler = create(1);
    Event never = new Event();
    Queue<Thread> waiters = new ConcurrentLinkedQueue<>();
    for (int task = 0; task < 20; task++) {
      scheduler.execute(
          checked(
              () -> {
                waiters.add(Thread.currentThread());
                never.await();
              }));
    }
    eventually(() -> waiters.stream().filter(DiagnosticsTest::isWaiting).count() == 20);
    Thread hog = VirtualThreads.factory(scheduler.createGroup("reports")).newThread(this::hog);
    hog.setName("hog");
    hog.start();
    hogging.await();

    String dump = scheduler.dump();
    released.set(true);
    never.set();
    assertThat(dump)
        .containsPattern("CPU 0: hog#\\d+, group reports")
        .containsPattern("virtual: baton-context#\\d+ and .* and 17 more, waits for event @");
  }

  @Test
  void waitsAndBlockingSectionsAreRecorded() throws Exception {
    Scheduler scheduler = create(1);
    Queue<RecordedEvent> blocks = new ConcurrentLinkedQueue<>();
    try (RecordingStream stream = new RecordingStream()) {
      stream.setReuse(false);
      stream.onEvent("dev.baton.Block", blocks::add);
      stream.startAsync();
      eventually(() -> Recording.on);
      CompletableFuture<Thread> napper = new CompletableFuture<>();
      scheduler.createGroup("naps").execute(checked(() -> nap(napper)));
      Thread thread = napper.get();
      eventually(() -> isWaiting(thread));
      Thread.sleep(NAP_MILLIS);
      thread.interrupt();
      eventually(() -> blocks.size() >= 2);
    }
    assertThat(blocks)
        .allMatch(block -> block.getString("group").equals("naps"))
        .allMatch(block -> block.getThread().getJavaName().equals("baton-context"))
        .extracting(block -> block.getString("waitedFor"))
        .containsExactlyInAnyOrder("the end of a sleep", "a blocking section");
  }

  /** Only a carrier needs another thread to report for it, which may do so after it returns. */
  @Test
  void anotherSchedulersWorkerReportsWhatItsInterruptedCloseDropped() throws Exception {
    Queue<Thread> reporters = new ConcurrentLinkedQueue<>();
    SchedulerPolicy.Builder policy =
        SchedulerPolicy.builder()
            .maxInFlight(1)
            .uncaughtExceptionHandler((thread, failure) -> reporters.add(Thread.currentThread()));
    Scheduler closed =
        new UserModeFactory().apply(policy, new WatcherlessEnvironment(Topology.uniform(1, 1)));
    Future<?> blocked =
        closed.submit(
            () -> {
              hogging.countDown();
              new Event().await();
              return 0;
            });
    hogging.await();
    closed.execute(() -> {});

    try (Scheduler other = Scheduler.create(SchedulerPolicy.defaults())) {
      Future<Thread> closer =
          other.submit(
              () -> {
                Thread.currentThread().interrupt();
                closed.close();
                return Thread.currentThread();
              });
      Thread worker = closer.get();
      assertThat(reporters).containsExactly(worker);
    }
    assertThat(blocked).isDone();
  }

  private static boolean isWaiting(Thread thread) {
    return thread.getState() == Thread.State.WAITING;
  }

  /** A short sleep could be over before its task began to wait, and would leave no event. */
  private static void nap(CompletableFuture<Thread> napper) throws InterruptedException {
    try {
      napper.complete(Thread.currentThread());
      Context.sleep(Duration.ofHours(1));
    } catch (InterruptedException woken) {
      Context.blocking(() -> Thread.sleep(NAP_MILLIS));
    }
  }
}
