package dev.baton.cli.trace;

import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** Writes the JSON object form of the Trace Event format, as a stream. Viewers sort the slices. */
final class TraceWriter implements Closeable {
  static final String SIGNATURE = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[";

  /** Past this many, names are forgotten and written again, which viewers allow. */
  private static final int MOST_NAMED = 10_000;

  /**
   * Chrome's viewer draws a counter's samples in the order written, and a recording has them in
   * none. So this many are held back, and the earliest goes first.
   */
  private static final int MOST_HELD_SAMPLES = 20_000;

  /** What the format calls a process: a heading over lanes and counters. */
  record Section(long pid, String name) {}

  /** What the format calls a thread. */
  record Lane(Section section, long tid, String name) {}

  private record Sample(Section section, String name, long nanos, long value) {}

  private final Queue<Sample> samples = new PriorityQueue<>(comparingLong(Sample::nanos));
  private final JsonGenerator json;
  private final Instant origin;
  private final Set<Object> named = new HashSet<>();
  private long arrows;

  /** Anything before the origin is drawn at it, since viewers drop negative times. */
  TraceWriter(OutputStream out, Instant origin) throws IOException {
    this.origin = origin;
    json = new JsonFactory().createGenerator(out);
    json.writeStartObject();
    json.writeStringField("displayTimeUnit", "ns");
    json.writeArrayFieldStart("traceEvents");
  }

  void slice(
      Lane lane, String category, String name, Instant start, Instant end, Map<String, ?> args)
      throws IOException {
    begin("X", lane, category, name, start);
    writeMicros("dur", Math.max(0, nanos(end) - nanos(start)));
    end(args);
  }

  /** The shortest slice, for an arrow to hold on to; it cannot hold on to an instant. */
  void mark(Lane lane, String category, String name, Instant time) throws IOException {
    slice(lane, category, name, time, time.plusNanos(1), Map.of());
  }

  void instant(Lane lane, String category, String name, Instant time, Map<String, ?> args)
      throws IOException {
    begin("i", lane, category, name, time);
    json.writeStringField("s", "t");
    end(args);
  }

  void counter(Section section, String name, Instant time, long value) throws IOException {
    samples.add(new Sample(section, name, nanos(time), value));
    writeSamplesDownTo(MOST_HELD_SAMPLES);
  }

  private void writeSamplesDownTo(int held) throws IOException {
    while (samples.size() > held) {
      Sample sample = samples.remove();
      name(sample.section());
      begin("C", sample.section().pid(), sample.section().pid(), sample.name());
      writeMicros("ts", sample.nanos());
      end(Map.of("value", sample.value()));
    }
  }

  /** Joins the slices that are at two places, which have already been written. */
  void arrow(Lane from, Instant start, Lane to, Instant end) throws IOException {
    arrows++;
    begin("s", from, "flow", "submission", start);
    json.writeNumberField("id", arrows);
    end(Map.of());
    begin("f", to, "flow", "submission", end);
    json.writeNumberField("id", arrows);
    json.writeStringField("bp", "e"); // Binds to the slice at that time, and not the next.
    end(Map.of());
  }

  private void name(Section section) throws IOException {
    if (isNew(section)) {
      begin("M", section.pid(), section.pid(), "process_name");
      end(Map.of("name", section.name()));
    }
  }

  private boolean isNew(Object place) {
    if (named.size() > MOST_NAMED) {
      named.clear();
    }
    return named.add(place);
  }

  private void begin(String phase, Lane lane, String category, String name, Instant time)
      throws IOException {
    if (isNew(lane)) {
      name(lane.section());
      begin("M", lane.section().pid(), lane.tid(), "thread_name");
      end(Map.of("name", lane.name()));
    }
    begin(phase, lane.section().pid(), lane.tid(), name);
    json.writeStringField("cat", category);
    writeMicros("ts", nanos(time));
  }

  private void begin(String phase, long pid, long tid, String name) throws IOException {
    json.writeStartObject();
    json.writeStringField("ph", phase);
    json.writeNumberField("pid", pid);
    json.writeNumberField("tid", tid);
    json.writeStringField("name", name);
  }

  private void end(Map<String, ?> args) throws IOException {
    if (!args.isEmpty()) {
      json.writeObjectFieldStart("args");
      for (Map.Entry<String, ?> arg : args.entrySet()) {
        json.writeObjectField(arg.getKey(), arg.getValue());
      }
      json.writeEndObject();
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private long nanos(Instant time) {
    return Math.max(0, Duration.between(origin, time).toNanos());
  }

  private void writeMicros(String field, long nanos) throws IOException {
    json.writeNumberField(field, BigDecimal.valueOf(nanos, 3));
  }

  /** Also ends the array and the object. */
  @Override
  public void close() throws IOException {
    try (json) {
      writeSamplesDownTo(0);
    }
  }
}
