package dev.baton.cli.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.baton.Context;
import dev.baton.Locks;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.batch.BatchException;
import dev.baton.policy.SchedulerPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.Lock;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import program.ConnectionUser;
import program.LockUser;

class TraceCommandTest {
  private static final String GROUP = "or\"ders\n\\ é";

  @TempDir static Path folder;
  private static Path recording;
  private static String printed;
  private static final List<JsonNode> events = new ArrayList<>();

  @BeforeAll
  static void recordAndConvert() throws Exception {
    recording = folder.resolve("app.jfr");
    try (Recording running = new Recording()) {
      running.enable("dev.baton.Chore");
      running.enable("jdk.GCPhasePause");
      running.enable("jdk.JavaMonitorEnter").withThreshold(Duration.ZERO).withStackTrace();
      running.enable("jdk.ThreadPark").withThreshold(Duration.ZERO).withStackTrace();
      running.start();
      work();
      System.gc();
      running.dump(recording);
    }
    printed = trace(recording, folder.resolve("trace.json"));
    new ObjectMapper()
        .readTree(folder.resolve("trace.json").toFile())
        .get("traceEvents")
        .forEach(events::add);
  }

  private static void work() throws InterruptedException {
    try (Scheduler scheduler = Scheduler.create(SchedulerPolicy.builder().name("shop").build())) {
      ScheduleGroup orders = scheduler.createGroup(GROUP);
      for (int order = 0; order < 50; order++) {
        orders.execute(() -> scheduler.execute(() -> {}));
      }
      scheduler.invoke(
          () -> {
            Context.sleep(Duration.ofMillis(30));
            try (TaskGroup group = TaskGroup.open()) {
              CountDownLatch stolen = new CountDownLatch(1);
              group.run(stolen::countDown);
              stolen.await();
              group.run(() -> {}); // Stolen or not, as it happens.
              group.await();
            }
            return 0;
          });
      waitForALock(scheduler);
      StringBuilder monitor = new StringBuilder();
      Thread[] contender = new Thread[1];
      CountDownLatch begun = new CountDownLatch(1);
      synchronized (monitor) {
        scheduler.execute(
            () -> {
              contender[0] = Thread.currentThread();
              begun.countDown();
              synchronized (monitor) {
                monitor.append("entered");
              }
            });
        begun.await();
        while (contender[0].getState() != Thread.State.BLOCKED
            || scheduler.metrics().tasksRun() < 104) {
          Thread.sleep(1);
        }
        Thread.sleep(50);
      }
      awaitPeriodicEvent();
      waitForAConnection(scheduler);
    }
  }

  private static void awaitPeriodicEvent() throws InterruptedException {
    try (RecordingStream stream = new RecordingStream()) {
      CountDownLatch emitted = new CountDownLatch(1);
      stream.onEvent("dev.baton.Load", event -> emitted.countDown());
      stream.startAsync();
      emitted.await();
    }
  }

  @Test
  void countsBacklogAndCoresHeld() {
    assertThat(with("ph", "C"))
        .extracting(counter -> counter.get("name").asText())
        .contains("backlog", "cores held");
  }

  private static void waitForALock(Scheduler scheduler) throws InterruptedException {
    Lock lock = Locks.newLock();
    lock.lock();
    try {
      scheduler.execute(new LockUser(lock));
      while (!scheduler.dump().contains("waits for lock")) {
        Thread.sleep(1);
      }
      Thread.sleep(30);
    } finally {
      lock.unlock();
    }
  }

  private static void waitForAConnection(Scheduler scheduler) throws InterruptedException {
    SynchronousQueue<String> pool = new SynchronousQueue<>();
    scheduler.execute(new ConnectionUser(pool));
    while (!scheduler.dump().contains("waits for java.util.concurrent.")) {
      Thread.sleep(1);
    }
    pool.put("connection");
  }

  private static String trace(Path input, Path output) {
    StringWriter text = new StringWriter();
    TraceCommand command = new TraceCommand();
    new CommandLine(command)
        .setOut(new PrintWriter(text))
        .setErr(new PrintWriter(text))
        .parseArgs(input.toString(), "-o", output.toString());
    command.run();
    return text.toString();
  }

  private static List<JsonNode> with(String field, String value) {
    return events.stream().filter(event -> event.path(field).asText().equals(value)).toList();
  }

  private static String lane(JsonNode event) {
    return event.get("pid") + "/" + event.get("tid");
  }

  private static long nanos(JsonNode event, String field) {
    return Math.round(event.get(field).asDouble() * 1000);
  }

  @Test
  void everyEventHasTheFieldsOfItsPhase() {
    Map<String, List<String>> required =
        Map.of(
            "X", List.of("ts", "dur", "cat"),
            "i", List.of("ts", "s"),
            "C", List.of("ts", "args"),
            "s", List.of("ts", "id", "cat"),
            "f", List.of("ts", "id", "cat", "bp"),
            "M", List.of("args"));
    assertThat(events).isNotEmpty();
    for (JsonNode event : events) {
      assertThat(event.fieldNames())
          .toIterable()
          .contains("name", "pid", "tid")
          .containsAll(required.get(event.get("ph").asText()));
      assertThat(event.path("ts").asDouble()).isNotNegative();
    }
  }

  @Test
  void choresAreNamedByGroupAndNeverOverlapOnACpuTrack() {
    Map<String, String> names = new HashMap<>();
    with("name", "thread_name")
        .forEach(event -> names.put(lane(event), event.at("/args/name").asText()));
    List<JsonNode> chores = new ArrayList<>(with("cat", "chore"));
    chores.sort(Comparator.comparingLong(event -> nanos(event, "ts")));
    Map<String, Long> freeAt = new HashMap<>();
    for (JsonNode chore : chores) {
      assertThat(names.get(lane(chore))).startsWith("CPU ");
      assertThat(nanos(chore, "ts")).isGreaterThanOrEqualTo(freeAt.getOrDefault(lane(chore), 0L));
      freeAt.put(lane(chore), nanos(chore, "ts") + nanos(chore, "dur"));
    }
    assertThat(with("name", GROUP)).hasSizeGreaterThanOrEqualTo(50);
  }

  @Test
  void eachSubmissionAndStolenForkHasAnArrowBetweenTwoSlices() {
    List<String> slices =
        with("ph", "X").stream().map(event -> lane(event) + event.get("ts")).toList();
    List<JsonNode> starts = with("ph", "s");
    List<JsonNode> ends = with("ph", "f");
    int stolen = with("name", "stolen fork").size();
    assertThat(stolen).isBetween(1, 2);
    assertThat(starts).hasSize(104 + stolen).hasSameSizeAs(ends);
    for (int index = 0; index < starts.size(); index++) {
      JsonNode start = starts.get(index);
      JsonNode end = ends.get(index);
      assertThat(start.get("id")).isEqualTo(end.get("id"));
      assertThat(nanos(start, "ts")).isLessThan(nanos(end, "ts"));
      assertThat(slices).contains(lane(start) + start.get("ts"), lane(end) + end.get("ts"));
    }
  }

  @Test
  void countersComeInOrderAndNoTwoPlacesShareAnId() {
    assertThat(with("ph", "C").stream().map(event -> nanos(event, "ts"))).isSorted();
    List<JsonNode> places = with("ph", "M");
    assertThat(places.stream().map(event -> event.get("tid").asLong()))
        .doesNotContain(0L)
        .doesNotHaveDuplicates();
  }

  @Test
  void showsCountersContentionAndPauses() {
    assertThat(with("name", "cores held")).isNotEmpty();
    assertThat(with("cat", "gc")).isNotEmpty();
    assertThat(with("name", "monitor java.lang.StringBuilder")).hasSize(1);
    assertThat(printed)
        .containsPattern("lock at program.LockUser.run:[0-9]+")
        .containsSubsequence(
            "Worst contention",
            "monitor java.lang.StringBuilder",
            "Longest waits of workers in the JDK",
            "SynchronousQueue.take at program.ConnectionUser.run",
            "the end of a sleep",
            "Worst queue delays",
            "group or\"ders?\\ é of shop");
  }

  @Test
  void saysHowToRecordWhenGivenSomethingElse() throws IOException {
    Path foreign = folder.resolve("foreign.jfr");
    try (Recording running = new Recording()) {
      for (String type : List.of("Load", "GroupBacklog", "LoopBacklog", "Grant", "Release")) {
        running.disable("dev.baton." + type);
      }
      running.start();
      running.dump(foreign);
    }
    byte[] whole = Files.readAllBytes(recording);
    Map.of(
            foreign,
            "has no Baton events",
            Files.writeString(folder.resolve("text"), "words ".repeat(100)),
            "is not a flight recording",
            Files.createFile(folder.resolve("empty")),
            "is empty",
            Files.write(folder.resolve("cut"), Arrays.copyOf(whole, 1000)),
            "cut short")
        .forEach(
            (file, why) ->
                assertThatThrownBy(() -> trace(file, folder.resolve("none.json")))
                    .isInstanceOf(BatchException.class)
                    .hasMessageContainingAll(why, "-XX:StartFlightRecording"));
    assertThat(folder).isDirectoryNotContaining("glob:**none.json*");
  }

  @Test
  void replacesOnlyATrace() throws IOException {
    long size = Files.size(recording);
    assertThatThrownBy(() -> trace(recording, recording)).hasMessageContaining("is not a trace");
    assertThat(recording).hasSize(size);
    assertThatThrownBy(() -> trace(recording, Path.of("-"))).hasMessageContaining("not - for");
    assertThat(trace(recording, folder.resolve("trace.json"))).contains("wrote");
  }
}
