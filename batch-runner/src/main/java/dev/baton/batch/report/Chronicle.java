package dev.baton.batch.report;

import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.journal.Runner;
import dev.baton.batch.process.Outcome.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** All that a journal records, on a clock that stands still while no runner is at work. */
final class Chronicle implements Journal.Listener {
  private record Key(long run, long id, long start) {}

  private final Map<Long, Runner> runners = new LinkedHashMap<>();
  private final Map<Key, Attempt> attempts = new LinkedHashMap<>();
  private final Map<Long, Attempt> lastAttempts = new LinkedHashMap<>();

  /** When each stretch of work began, and what to subtract from the times in it. */
  private final NavigableMap<Long, Long> offsets = new TreeMap<>();

  private long length;

  @Override
  public void runner(Runner runner) {
    runners.put(runner.id(), runner);
  }

  @Override
  public void attempt(Attempt attempt) {
    attempts.put(new Key(attempt.run(), attempt.id(), attempt.start()), attempt);
    lastAttempts.put(attempt.id(), attempt);
  }

  /**
   * Call when the whole journal has been read, with the ids of the jobs that run at {@code now}.
   */
  void complete(Set<Long> running, long now) {
    Map<Long, long[]> spans = new HashMap<>();
    for (Attempt attempt : attempts.values()) {
      long[] span = spans.computeIfAbsent(attempt.run(), run -> new long[] {Long.MAX_VALUE, 0});
      span[0] = Math.min(span[0], attempt.start());
      span[1] = Math.max(span[1], attempt.start() + attempt.millis());
      if (running.contains(attempt.id()) && attempt.equals(lastAttempts.get(attempt.id()))) {
        span[1] = Math.max(span[1], now);
      }
    }
    // An attempt without an end was still running when its runner was last heard of.
    attempts.replaceAll(
        (key, attempt) ->
            attempt.state() != State.STARTED
                ? attempt
                : attempt.ended(
                    spans.getOrDefault(key.run(), new long[2])[1] - attempt.start(),
                    attempt.outcome(),
                    0,
                    attempt.evidence()));
    long end = Long.MIN_VALUE;
    for (long[] span :
        spans.values().stream().sorted(Comparator.comparingLong(s -> s[0])).toList()) {
      if (span[0] > end) {
        offsets.put(span[0], span[0] - length);
      }
      end = Math.max(end, span[1]);
      length = clock(end);
    }
  }

  /** Milliseconds of work before {@code time}. */
  long clock(long time) {
    return time - offsets.floorEntry(time).getValue();
  }

  /** Milliseconds of work in all; never 0. */
  long length() {
    return Math.max(1, length);
  }

  /** When each stretch of work began. */
  List<Long> starts() {
    return new ArrayList<>(offsets.keySet());
  }

  Collection<Attempt> attempts() {
    return attempts.values();
  }

  /** The runner of an attempt; a stand-in if its record was damaged. */
  Runner runnerOf(Attempt attempt) {
    Runner runner = runners.get(attempt.run());
    return runner != null ? runner : new Runner(attempt.run(), "unknown host", 0, Map.of(), "");
  }
}
