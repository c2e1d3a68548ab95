package dev.baton.batch.journal;

import dev.baton.batch.process.JobMark;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.process.ProcessTable;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What a journal says about each job: its last record counts. Small enough for millions. */
public final class History implements Journal.Listener {
  /** The kernel's idea of when a process started is exact only to the second. */
  private static final long START_TOLERANCE_MILLIS = 2000;

  private static final List<State> STATES = List.of(State.values());

  /** A finished job's place in a graph. */
  public record Descent(long stamp, long lineage) {}

  private record Spawned(long pid, long start) {}

  private final LongIntMap states = new LongIntMap();
  private final Map<Long, Descent> descents = new HashMap<>();
  private final Map<Long, Attempt> open = new HashMap<>();
  private final Map<Long, Spawned> processes = new HashMap<>();
  private final Map<Long, String> hosts = new HashMap<>();
  private final Set<String> runnerProcesses = new HashSet<>();
  private final Set<Long> runs = new HashSet<>();

  @Override
  public void runner(Runner runner) {
    runs.add(runner.id());
    hosts.put(runner.id(), runner.host());
    runnerProcesses.add(runner.process());
  }

  @Override
  public void attempt(Attempt attempt) {
    long id = attempt.id();
    runs.add(attempt.run());
    states.put(id, STATES.indexOf(attempt.state()) + 1);
    processes.remove(id);
    if (attempt.state() == State.STARTED) {
      open.put(id, attempt);
    } else {
      open.remove(id);
    }
    if (!attempt.name().isEmpty()) {
      descents.put(id, new Descent(Identities.stamp(attempt.run(), id), attempt.lineage()));
    }
  }

  @Override
  public void process(long id, long pid, long start) {
    processes.put(id, new Spawned(pid, start));
  }

  /** How the job's last attempt ended; a job never seen counts as stopped. */
  public State state(long id) {
    int stored = states.get(id);
    return stored == 0 ? State.STOPPED : STATES.get(stored - 1);
  }

  /** The descent of a named job that has finished. */
  public Descent descent(long id) {
    return descents.getOrDefault(id, new Descent(0, 0));
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Whether one of the runners still lives, as when this journal is a copy of one in use. */
  boolean hasLiveRunner() {
    return !Collections.disjoint(runnerProcesses, ProcessTable.identities());
  }

  /** The attempts that were started and never ended. */
  Collection<Attempt> openAttempts() {
    return List.copyOf(open.values());
  }

  /** The other hosts on which attempts were left open. */
  Set<String> otherHosts() {
    Set<String> others = new TreeSet<>();
    String local = Runner.localHost();
    open.values().forEach(attempt -> others.add(hosts.getOrDefault(attempt.run(), local)));
    others.remove(local);
    return others;
  }

  /** Whether a process with this mark belongs to an unfinished job of an earlier run. */
  boolean isOrphan(JobMark mark) {
    return runs.contains(mark.run()) && !state(mark.job()).isFinished();
  }

  /** The recorded processes that still live. An id that a newer process has taken is left out. */
  Set<Long> survivors() {
    Set<Long> alive = new HashSet<>();
    for (Spawned process : processes.values()) {
      ProcessHandle.of(process.pid())
          .flatMap(handle -> handle.info().startInstant())
          .map(Instant::toEpochMilli)
          .filter(start -> Math.abs(start - process.start()) <= START_TOLERANCE_MILLIS)
          .ifPresent(start -> alive.add(process.pid()));
    }
    return alive;
  }
}
