package dev.baton.usermode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.thread.diagnostics.Recording;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@EnabledForJreRange(min = JRE.JAVA_21)
class DiagnosticsTest extends OnUserMode {
  @Test
  void metricsCountVirtualThreadsAsContexts() throws Exception {
    Scheduler scheduler = create(1);
    CountDownLatch open = new CountDownLatch(1);
    for (int task = 0; task < 50; task++) {
      scheduler.execute(checked(open::await));
    }
    VirtualThreads.factory(scheduler).newThread(checked(open::await)).start();
    SchedulerMetrics waiting = idleAfter(scheduler, 51);
    assertThat(waiting.contexts()).isEqualTo(51);
    assertThat(waiting.blockedContexts()).isEqualTo(51);
    assertThat(waiting.spareContexts()).isZero();

    open.countDown();
    eventually(() -> scheduler.metrics().contexts() <= 50);
    eventually(() -> scheduler.metrics().spareContexts() == scheduler.metrics().contexts());
    assertThat(scheduler.metrics().blockedContexts()).isZero();
  }

  private static SchedulerMetrics idleAfter(Scheduler scheduler, int tasks) {
    eventually(() -> scheduler.metrics().tasksRun() == tasks);
    eventually(() -> scheduler.metrics().activeProcessors() == 0);
    return scheduler.metrics();
  }

  @Test
  void aDumpNamesTheMountedThreadAndGroupsThoseThatWait() throws Exception {
    Scheduler scheduler = create(1);
    Event never = new Event();
    for (int task = 0; task < 20; task++) {
      scheduler.execute(checked(never::await));
    }
    idleAfter(scheduler, 20);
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
  void waitsAndBlockingSectionsAreRecorded() {
    Scheduler scheduler = create(1);
    Queue<RecordedEvent> blocks = new ConcurrentLinkedQueue<>();
    try (RecordingStream stream = new RecordingStream()) {
      stream.setReuse(false);
      stream.onEvent("dev.baton.Block", blocks::add);
      stream.startAsync();
      eventually(() -> Recording.on);
      scheduler
          .createGroup("naps")
          .execute(
              checked(
                  () -> {
                    Context.sleep(Duration.ofMillis(30));
                    Context.blocking(() -> Thread.sleep(30));
                  }));
      eventually(() -> blocks.size() >= 2);
    }
    assertThat(blocks)
        .allMatch(block -> block.getString("group").equals("naps"))
        .allMatch(block -> block.getThread().getJavaName().equals("baton-context"))
        .extracting(block -> block.getString("waitedFor"))
        .containsExactly("the end of a sleep", "a blocking section");
  }
}
