package dev.baton.thread.diagnostics;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.MessageLoop;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import dev.baton.thread.recording.Recording;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each recording starts after its scheduler, as one from jcmd would. */
class FlightEventsTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final SchedulerPolicy.Builder policy = SchedulerPolicy.builder().name("recorded");

  private final Queue<RecordedEvent> events = new ConcurrentLinkedQueue<>();

  private void start(RecordingStream stream) {
    fixtures.create(1); // The recorder is linked only while a watched scheduler exists.
    stream.setReuse(false);
    stream.onEvent(events::add);
    stream.startAsync();
    eventually(() -> Recording.on);
  }

  private List<RecordedEvent> seen(String type) {
    return events.stream()
        .filter(event -> event.getEventType().getName().equals("dev.baton." + type))
        .filter(event -> event.getString("scheduler").equals("recorded"))
        .sorted(comparing(RecordedEvent::getStartTime))
        .toList();
  }

  private RecordedEvent first(String type) {
    eventually(() -> !seen(type).isEmpty());
    return seen(type).get(0);
  }

  @Test
  @Tag("platform-contexts")
  void aDefaultRecordingHasEverythingButChoresAndSteals() throws Exception {
    Scheduler scheduler = fixtures.create(1, policy);
    MessageLoop loop = scheduler.createLoop("screen");
    loop.postDelayed(() -> {}, Duration.ofHours(1), null);
    try (RecordingStream stream = new RecordingStream()) {
      start(stream);
      nap(scheduler);
      blockWithoutSayingSo(scheduler);
      haveOneCoreRecalled(fixtures.createUnwatched(2, policy));

      assertThat(first("Grant").getInt("coresHeld")).isPositive();
      assertThat(first("Recall").getInt("cpu")).isBetween(0, 1);
      eventually(
          () ->
              seen("Compensation").stream()
                  .anyMatch(
                      event -> event.getString("reason").equals("blocked without saying so")));
      assertThat(first("Block").getString("waitedFor")).isEqualTo("the end of a sleep");
      assertThat(first("Block").getStackTrace().getFrames())
          .anyMatch(frame -> frame.getMethod().getType().getName().equals(Napper.class.getName()));
      assertThat(first("LoopBacklog").getString("name")).isEqualTo(loop.name());
      assertThat(first("Load").getLong("backlog")).isNotNegative();
      assertThat(seen("Chore")).isEmpty();
      assertThat(seen("Steal")).isEmpty();
    }
    eventually(() -> !Recording.on);
  }

  @Test
  void aChoreThatWaitsHasTwoStretchesAndAStealIsSeen() throws Exception {
    Scheduler scheduler = fixtures.createUnwatched(2, policy);
    try (RecordingStream stream = new RecordingStream()) {
      stream.enable("dev.baton.Chore");
      stream.enable("dev.baton.Steal");
      start(stream);
      eventually(() -> Recording.chores);
      nap(scheduler);
      Fixtures.haveOneForkStolen(scheduler);

      assertThat(first("Steal").getInt("tasks")).isEqualTo(1);
      eventually(() -> napperStretches().size() >= 2);
      // There may be a third, if the task had to wait for its canceller's lock.
      List<Boolean> resumed =
          napperStretches().stream()
              .map(stretch -> stretch.getDuration("queueDelay").isZero())
              .toList();
      assertThat(resumed).startsWith(false, true).containsOnlyOnce(false);
    }
  }

  /** A short sleep could be over before its task gave up the virtual processor. */
  private static void nap(Scheduler scheduler) throws InterruptedException {
    Future<Integer> napper = scheduler.submit(new Napper());
    eventually(
        () ->
            scheduler.metrics().blockedContexts() == 1
                && scheduler.metrics().activeProcessors() == 0);
    Thread.sleep(30); // Longer than the threshold of a Block event.
    napper.cancel(true);
    eventually(() -> scheduler.metrics().blockedContexts() == 0);
  }

  private static void blockWithoutSayingSo(Scheduler onOneCore) throws Exception {
    CountDownLatch successor = new CountDownLatch(1);
    onOneCore
        .submit(
            () -> {
              onOneCore.execute(successor::countDown);
              successor.await();
              return 0;
            })
        .get();
  }

  /** An idle core is taken back without a recall, so both have to be busy. */
  private static void haveOneCoreRecalled(Scheduler onTwoCores) throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(2);
    AtomicBoolean recalled = new AtomicBoolean();
    for (int task = 0; task < 2; task++) {
      onTwoCores.execute(
          () -> {
            begun.countDown();
            computeUntil(recalled::get);
          });
    }
    begun.await();
    onTwoCores.setConcurrencyLimits(0, 1);
    recalled.set(true);
  }

  private List<RecordedEvent> napperStretches() {
    return seen("Chore").stream()
        .filter(event -> event.getClass("task").getName().equals(Napper.class.getName()))
        .toList();
  }

  private static final class OwnEvent extends jdk.jfr.Event {}

  private static final class Napper implements Callable<Integer> {
    @Override
    public Integer call() throws InterruptedException {
      new OwnEvent().commit(); // On a virtual thread, it costs the carrier its next one.
      Context.sleep(Duration.ofHours(1));
      return 0;
    }
  }
}
