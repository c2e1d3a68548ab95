package dev.baton.batch.report;

import dev.baton.batch.JobSource;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Counts;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.journal.Runner;
import dev.baton.batch.process.Outcome.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a journal says of its latest run, and of the results that that run left standing. */
final class LatestRun implements Journal.Listener {
  private final Map<Long, Runner> runners = new HashMap<>();

  /** Each job's last attempt in any run, but for those that its files kept from starting. */
  private final Map<Long, Attempt> last = new HashMap<>();

  /** Each job's last attempt in the latest run. In a journal of version 1, in all runs. */
  private final Map<Long, Attempt> attempted = new HashMap<>();

  private final Map<Long, List<Long>> failuresKeptByRun = new HashMap<>();
  private @Nullable Counts counts;
  private @Nullable Runner newest;

  @Override
  public void runner(Runner runner) {
    runners.put(runner.id(), runner);
    newest = runner;
  }

  @Override
  public void attempt(Attempt attempt) {
    if (attempt.state() != State.BLOCKED) {
      last.put(attempt.id(), attempt);
    }
    attempted.put(attempt.id(), attempt);
  }

  /** A run writes its first counts before its first attempt. A shard writes none. */
  @Override
  public void counts(Counts latest) {
    if (counts == null || counts.run() != latest.run()) {
      attempted.clear();
      failuresKeptByRun.keySet().retainAll(Set.of(latest.run()));
    }
    counts = latest;
  }

  @Override
  public void failureKept(long run, long id) {
    failuresKeptByRun.computeIfAbsent(run, unused -> new ArrayList<>()).add(id);
  }

  /** If the journal has none, counts that know of no job. */
  Counts counts() {
    return counts != null
        ? counts
        : new Counts(newest == null ? 0 : newest.id(), JobSource.UNKNOWN_SIZE, 0, 0, 0, false);
  }

  /** Null if its record is damaged. */
  @Nullable Runner runner() {
    return runners.get(counts().run());
  }

  String hostOf(Attempt attempt) {
    Runner runner = runners.get(attempt.run());
    return runner == null ? "an unknown host" : runner.host();
  }

  /** The last attempt at each job of this run. */
  List<Attempt> attempts() {
    return inOrder(attempted.values().stream());
  }

  /** The earlier failures that it did not try again. */
  List<Attempt> failuresKept() {
    List<Long> ids = failuresKeptByRun.getOrDefault(counts().run(), List.of());
    return inOrder(ids.stream().map(last::get).filter(Objects::nonNull));
  }

  /** The last attempt at each job of any run. */
  Collection<Attempt> everyJob() {
    return last.values();
  }

  /** Each job's result. That its files kept it from starting counts only in the latest run. */
  List<Attempt> results() {
    Map<Long, Attempt> results = new HashMap<>(last);
    results.putAll(attempted);
    return inOrder(results.values().stream());
  }

  private static List<Attempt> inOrder(Stream<Attempt> attempts) {
    return attempts.sorted(Comparator.comparingLong(Attempt::sequence)).toList();
  }
}
