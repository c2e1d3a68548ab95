package dev.baton.cli.trace;

import dev.baton.cli.trace.TraceWriter.Lane;
import dev.baton.cli.trace.TraceWriter.Section;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/**
 * Decides where each event is drawn. A scheduler is a section with a lane for each virtual
 * processor; the JVM is one with a lane for the collector and one for each thread that waited.
 */
final class Timeline {
  /** Perfetto takes ids for a kernel's: it merges places that share one, and reserves zero. */
  private enum Place {
    SECTION,
    PROCESSOR,
    THREAD;

    @SuppressWarnings("EnumOrdinal") // Any distinct remainders would do.
    long id(long number) {
      return 1 + ordinal() + 3 * number;
    }
  }

  private static final Section JVM = new Section(Place.SECTION.id(0), "JVM");
  private static final Lane COLLECTOR = new Lane(JVM, Place.PROCESSOR.id(0), "GC pauses");

  private static final List<String> JDK = List.of("java.", "jdk.", "sun.");
  private static final List<String> BATON = List.of("dev.baton.");

  /** By its name, since a recorded stack is often cut off before the worker's own frames. */
  private static final Pattern WORKER = Pattern.compile(".*-worker-\\d+", Pattern.DOTALL);

  private final TraceWriter out;
  private final Findings findings;
  private boolean hasBatonEvents;
  private boolean hasChores;

  Timeline(TraceWriter out, Findings findings) {
    this.out = out;
    this.findings = findings;
  }

  boolean hasBatonEvents() {
    return hasBatonEvents;
  }

  boolean hasChores() {
    return hasChores;
  }

  void add(RecordedEvent event) throws IOException {
    String type = event.getEventType().getName();
    hasBatonEvents |= type.startsWith("dev.baton.");
    Instant start = event.getStartTime();
    switch (type) {
      case "dev.baton.Chore" -> addChore(event);
      case "dev.baton.StolenFork" -> addStolenFork(event);
      case "dev.baton.Steal" ->
          out.instant(
              processor(event),
              "steal",
              "steal",
              start,
              fields(event, "group", "tasks", "acrossNodes"));
      case "dev.baton.Grant", "dev.baton.Release" -> count(event, "cores held", "coresHeld");
      case "dev.baton.Recall" -> out.instant(processor(event), "cores", "recall", start, Map.of());
      case "dev.baton.Load" -> {
        count(event, "cores held", "coresHeld");
        count(event, "backlog", "backlog");
        count(event, "blocked contexts", "blockedContexts");
      }
      case "dev.baton.GroupBacklog" ->
          count(event, "backlog of group " + event.getString("name"), "backlog");
      case "dev.baton.LoopBacklog" ->
          count(event, "backlog of loop " + event.getString("name"), "backlog");
      case "dev.baton.QueueDelay" ->
          findings.sampledDelays.add(group(event), event.getDuration("queueDelay"));
      case "dev.baton.Compensation" ->
          out.instant(
              thread(event.getThread("context")),
              "wait",
              "compensation",
              start,
              fields(event, "reason"));
      case "dev.baton.Block" -> {
        String subject = event.getString("waitedFor");
        addWait(event, subject, subject.startsWith("lock ") ? findings.contention : findings.waits);
      }
      case "jdk.JavaMonitorEnter" ->
          addWait(event, "monitor " + name(event.getClass("monitorClass")), findings.contention);
      case "jdk.ThreadPark" -> addPark(event);
      case "jdk.GCPhasePause" ->
          out.slice(COLLECTOR, "gc", event.getString("name"), start, event.getEndTime(), Map.of());
      default -> {}
    }
  }

  private void addChore(RecordedEvent event) throws IOException {
    hasChores = true;
    Lane lane = processor(event);
    Instant start = event.getStartTime();
    Map<String, ?> args =
        Map.of("task", name(event.getClass("task")), "thread", name(event.getThread("context")));
    out.slice(lane, "chore", event.getString("group"), start, event.getEndTime(), args);
    Duration delay = event.getDuration("queueDelay");
    if (!delay.isZero()) {
      findings.delays.add(group(event), delay);
      addArrow(event, "submit");
    }
  }

  /** It gets a mark of its own, since a waiter may steal it in the middle of a slice. */
  private void addStolenFork(RecordedEvent event) throws IOException {
    out.mark(processor(event), "fork", "stolen fork", event.getStartTime());
    addArrow(event, "fork");
  }

  private void addArrow(RecordedEvent event, String origin) throws IOException {
    Lane from =
        event.getInt("submittersProcessor") == 0
            ? thread(event.getThread("submitter"))
            : processor(event, "submittersProcessor", "submittersCpu");
    Instant start = event.getStartTime();
    Instant submitted = start.minus(event.getDuration("queueDelay"));
    out.mark(from, origin, origin, submitted);
    out.arrow(from, submitted, processor(event), start);
  }

  /** A wait in one of the JDK's locks, or in a queue, latch or future that is built on them. */
  private void addPark(RecordedEvent event) throws IOException {
    String blocker = name(event.getClass("parkedClass"));
    if (blocker.startsWith("java.util.concurrent.locks.") && blocker.contains("Lock")) {
      addWait(event, blocker.replaceAll(".*\\.|\\$.*", ""), findings.contention);
      return;
    }
    List<RecordedFrame> frames = frames(event);
    List<RecordedFrame> inJdk = frames.stream().takeWhile(frame -> isIn(frame, JDK)).toList();
    // Baton's own waits have events of their own, and a pool's idle thread keeps nobody waiting.
    if (inJdk.isEmpty()
        || inJdk.size() == frames.size()
        || blocker.startsWith("dev.baton.")
        || frames.stream().noneMatch(Timeline::isProgram)
        || frames.stream()
            .anyMatch(frame -> method(frame).endsWith("ThreadPoolExecutor.getTask"))) {
      return;
    }
    String call = method(inJdk.get(inJdk.size() - 1)).replaceFirst("^([a-z]+\\.)+", "");
    boolean byWorker = WORKER.matcher(name(event.getThread())).matches();
    addWait(event, call, byWorker ? findings.workersParks : findings.otherParks);
  }

  private void addWait(RecordedEvent event, String subject, Ranking ranking) throws IOException {
    String site = site(event);
    out.slice(
        thread(event.getThread()),
        "wait",
        subject,
        event.getStartTime(),
        event.getEndTime(),
        Map.of("at", site));
    // Without the identity, waits for many short-lived objects at one place add up.
    ranking.add(subject.replaceFirst(" @\\p{XDigit}+$", "") + " at " + site, event.getDuration());
  }

  private void count(RecordedEvent event, String name, String field) throws IOException {
    out.counter(scheduler(event), name, event.getStartTime(), event.getLong(field));
  }

  private static Section scheduler(RecordedEvent event) {
    return new Section(
        Place.SECTION.id(event.getInt("schedulerId")), "scheduler " + event.getString("scheduler"));
  }

  private static Lane processor(RecordedEvent event) {
    return processor(event, "virtualProcessor", "cpu");
  }

  private static Lane processor(RecordedEvent event, String idField, String cpuField) {
    return new Lane(
        scheduler(event),
        Place.PROCESSOR.id(event.getInt(idField)),
        "CPU " + event.getInt(cpuField));
  }

  private static Lane thread(@Nullable RecordedThread thread) {
    long id = thread == null ? 0 : Math.max(0, thread.getJavaThreadId());
    return new Lane(JVM, Place.THREAD.id(id), name(thread));
  }

  private static String group(RecordedEvent event) {
    return "group " + event.getString("group") + " of " + event.getString("scheduler");
  }

  private static Map<String, Object> fields(RecordedEvent event, String... names) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (String name : names) {
      values.put(name, event.getValue(name));
    }
    return values;
  }

  /** The innermost frame of the program's own code, or else the innermost of all. */
  private static String site(RecordedEvent event) {
    List<RecordedFrame> frames = frames(event);
    return frames.stream()
        .filter(Timeline::isProgram)
        .findFirst()
        .or(() -> frames.stream().findFirst())
        .map(frame -> method(frame) + ":" + frame.getLineNumber())
        .orElse("an unknown place");
  }

  /** A lambda's own class, which is hidden, has no lines; its body is in the next frame. */
  private static boolean isProgram(RecordedFrame frame) {
    return !frame.getMethod().isHidden() && !isIn(frame, JDK) && !isIn(frame, BATON);
  }

  private static boolean isIn(RecordedFrame frame, List<String> packages) {
    return packages.stream().anyMatch(frame.getMethod().getType().getName()::startsWith);
  }

  private static List<RecordedFrame> frames(RecordedEvent event) {
    return event.getStackTrace() == null ? List.of() : event.getStackTrace().getFrames();
  }

  private static String method(RecordedFrame frame) {
    return name(frame.getMethod().getType()) + "." + frame.getMethod().getName();
  }

  private static String name(@Nullable RecordedClass type) {
    if (type == null) {
      return "unknown";
    }
    int lambda = type.getName().indexOf("$$Lambda");
    return lambda < 0 ? type.getName() : "lambda in " + type.getName().substring(0, lambda);
  }

  private static String name(@Nullable RecordedThread thread) {
    String name = thread == null ? null : thread.getJavaName();
    return name == null || name.isEmpty() ? "unnamed thread" : name;
  }
}
