package dev.baton.batch.journal;

import dev.baton.batch.files.FileState;
import dev.baton.batch.files.FileState.Role;
import dev.baton.batch.process.JobMark;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.process.ProcessTable;
import dev.baton.batch.system.Host;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a journal says about each job: its last record counts. Small enough for millions. */
public final class History implements Journal.Listener {
  /** The kernel's idea of when a process started is exact only to the second. */
  private static final long START_TOLERANCE_MILLIS = 2000;

  private static final List<State> STATES = List.of(State.values());

  // How a job's state, whether its files went unrecorded, and its number share an int.
  private static final int STATE_MASK = 7;
  private static final int UNRECORDED = 8;
  private static final int NUMBER_SHIFT = 4;

  private static final List<Role> ROLES = List.of(Role.values());

  /** What only the jobs of a graph, and those with files, need. */
  private record Detail(long run, long lineage, List<FileState> files) {
    static final Detail NONE = new Detail(0, 0, List.of());
  }

  private record Spawned(long pid, long start) {}

  private final LongIntMap states = new LongIntMap();
  private final Map<Long, Detail> details = new HashMap<>();
  private final Map<Long, Long> lastIdByName = new HashMap<>();
  private final LongIntMap outputRoles = new LongIntMap();
  private final List<Folder> folders = new ArrayList<>();
  private long folder;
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
    if (attempt.state() == State.BLOCKED) {
      return;
    }
    long id = attempt.id();
    runs.add(attempt.run());
    List<FileState> files = attempt.evidence().files();
    int number = (int) (attempt.sequence() & Past.NUMBER_MASK);
    states.put(
        id,
        (STATES.indexOf(attempt.state()) + 1)
            | (files == null ? UNRECORDED : 0)
            | (number << NUMBER_SHIFT));
    files = files == null ? List.of() : files;
    noteOutputs(files);
    processes.remove(id);
    if (attempt.state() == State.STARTED) {
      open.put(id, attempt);
    } else {
      open.remove(id);
    }
    if (!attempt.name().isEmpty()) {
      lastIdByName.put(inFolder(attempt.name()), id);
    }
    if (attempt.state().isFinished() && (!attempt.name().isEmpty() || !files.isEmpty())) {
      details.put(id, new Detail(attempt.run(), attempt.lineage(), files));
    } else {
      details.remove(id);
    }
  }

  @Override
  public void files(long id, List<FileState> files) {
    int stored = states.get(id);
    if (stored != 0) {
      states.put(id, stored & ~UNRECORDED);
      Detail old = details.getOrDefault(id, Detail.NONE);
      details.put(id, new Detail(old.run(), old.lineage(), files));
      if ((stored & UNRECORDED) != 0) {
        noteOutputs(files);
      }
    }
  }

  private void noteOutputs(List<FileState> files) {
    for (FileState file : files) {
      if (file.role() != Role.INPUT) {
        outputRoles.put(inFolder(file.path()), ROLES.indexOf(file.role()) + 1);
      }
    }
  }

  @Override
  public void folder(Folder entered) {
    folders.add(entered);
    folder = entered.id();
  }

  /**
   * Makes the questions that follow about the jobs in {@code directory}, and returns its record.
   */
  public Folder enter(Path directory, Path log) {
    Folder entered = Folder.identify(directory, log, folders);
    folder(entered);
    return entered;
  }

  /** The id of the folder last entered. */
  public long folder() {
    return folder;
  }

  private long inFolder(String text) {
    return Identities.fingerprint(text) + folder;
  }

  @Override
  public void process(long id, long pid, long start) {
    processes.put(id, new Spawned(pid, start));
  }

  /** A job's last attempt, or null if there has been none. */
  public @Nullable Past past(long id) {
    int stored = states.get(id);
    if (stored == 0) {
      return null;
    }
    Detail detail = details.getOrDefault(id, Detail.NONE);
    return new Past(
        STATES.get((stored & STATE_MASK) - 1),
        stored >>> NUMBER_SHIFT,
        detail.run(),
        detail.lineage(),
        (stored & UNRECORDED) != 0 ? null : detail.files());
  }

  /** Whether the last job to run under this name was a different one. */
  public boolean isSuperseded(String name, long id) {
    return lastIdByName.getOrDefault(inFolder(name), id) != id;
  }

  /** What a path was to the last job that had it as an output; null if none had. */
  public @Nullable Role roleOf(String path) {
    int stored = outputRoles.get(inFolder(path));
    return stored == 0 ? null : ROLES.get(stored - 1);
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
    String local = Host.name();
    open.values().forEach(attempt -> others.add(hosts.getOrDefault(attempt.run(), local)));
    others.remove(local);
    return others;
  }

  /** Whether a process with this mark belongs to an unfinished job of an earlier run. */
  boolean isOrphan(JobMark mark) {
    Past past = past(mark.job());
    return runs.contains(mark.run()) && (past == null || !past.state().isFinished());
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
