package dev.baton.batch.report;

import dev.baton.batch.JobSource;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Counts;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.journal.Runner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a journal says of its latest run, and of the results that that run left standing. */
final class LatestRun implements Journal.Listener {
  private final Map<Long, Runner> runners = new HashMap<>();

  /** Each job's last attempt in any run. */
  private final Map<Long, Attempt> last = new HashMap<>();

  /** The jobs that the latest run has attempted. In a journal of version 1, those of all runs. */
  private final Set<Long> attempted = new HashSet<>();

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
    last.put(attempt.id(), attempt);
    attempted.add(attempt.id());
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
    return lastOf(attempted);
  }

  /** The earlier failures that it did not try again. */
  List<Attempt> failuresKept() {
    return lastOf(failuresKeptByRun.getOrDefault(counts().run(), List.of()));
  }

  /** The last attempt at each job of any run. */
  Collection<Attempt> everyJob() {
    return last.values();
  }

  private List<Attempt> lastOf(Collection<Long> ids) {
    return ids.stream()
        .map(last::get)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparingLong(Attempt::sequence))
        .toList();
  }
}
