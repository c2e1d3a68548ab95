package dev.baton.batch.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.files.FileState;
import dev.baton.batch.process.Terminator;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.units.Quantities;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The job log and its journal, locked for one runner.
 *
 * <p>An attempt is journalled before it starts, which cancels any earlier success. When it has
 * finished, its row goes to the log and then its end to the journal. If that last record is missing
 * or damaged, the row stands in for it.
 */
public final class JobLog implements AutoCloseable {
  /** The host column's value for this machine. */
  public static final String LOCAL = ":";

  private final Path path;
  private final AppendFile journal;
  private final AppendFile log;
  private History history = new History();
  private boolean fresh;
  private String lastCounts = "";

  private JobLog(Path path, AppendFile journal, AppendFile log) {
    this.path = path;
    this.journal = journal;
    this.log = log;
  }

  /**
   * Opens a log, and ends whatever an earlier runner left running.
   *
   * @param notes receives what the user should hear
   */
  public static JobLog open(
      Path path, LogMode mode, Terminator terminator, Consumer<String> notes) {
    return open(path, mode, true, terminator, notes);
  }

  /** Opens the log of a Slurm shard, of which only one runs at a time, on whichever host. */
  public static JobLog openShard(Path path, Terminator terminator, Consumer<String> notes) {
    return open(path, LogMode.APPEND, false, terminator, notes);
  }

  private static JobLog open(
      Path path, LogMode mode, boolean contested, Terminator terminator, Consumer<String> notes) {
    if (path.toString().matches("-|/dev/(std|fd/).*")
        || (Files.exists(path) && !Files.isRegularFile(path))) {
      throw new BatchException("the job log must be a regular file, and " + path + " is not");
    }
    AppendFile log = AppendFile.lock(path, contested);
    JobLog opened;
    try {
      refuseForeign(path, log, mode);
      opened = new JobLog(path, AppendFile.lock(Journal.beside(path), false), log);
    } catch (RuntimeException e) {
      log.close();
      throw e;
    }
    try {
      opened.recover(mode, terminator, notes);
      return opened;
    } catch (IOException e) {
      opened.close();
      throw new BatchException("read " + path, e);
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /** What a resumed run would find, without touching anything. */
  public static History peek(Path path, Path directory) {
    History history = new History();
    if (FileNames.sizeOf(path) > 0) {
      Journal.read(Journal.beside(path), history);
    }
    history.enter(directory, path);
    return history;
  }

  /** A log whose header a power cut took can still be added to, if its journal is there. */
  private static void refuseForeign(Path path, AppendFile log, LogMode mode) {
    Path journal = Journal.beside(path);
    boolean hasJournal = FileNames.sizeOf(journal) > 0;
    boolean adds = mode != LogMode.CREATE && mode != LogMode.OVERWRITE;
    String start = log.start(LogRow.SIGNATURE.length());
    if (!LogRow.SIGNATURE.startsWith(start) && !(adds && hasJournal)) {
      throw new BatchException(path + " exists and is not a job log; name another file");
    } else if (!start.isEmpty() && !hasJournal && mode != LogMode.OVERWRITE) {
      throw new BatchException(
          "%s exists, but has no journal (%s) to say which jobs it is about; name another file, or add --overwrite"
              .formatted(path, journal.getFileName()));
    }
  }

  private void recover(LogMode mode, Terminator terminator, Consumer<String> notes)
      throws IOException {
    if (mode == LogMode.CREATE && log.size() > 0) {
      throw new BatchException(
          path
              + " exists; add --resume or --resume-failed to go on, or --overwrite to start again");
    }
    fresh = mode == LogMode.OVERWRITE || log.size() == 0;
    long damaged = Journal.read(Journal.beside(path), journal.contents(), history);
    if (history.isEmpty() && !startsLikeJournal()) {
      throw new BatchException(
          Journal.beside(path) + " is not a journal; move it away, or name another job log");
    }
    if (!fresh) {
      if (damaged > 0) {
        notes.accept(
            "passed over " + Quantities.count(damaged, "damaged record") + " in the journal");
      }
      journal.prepareToAppend();
      completeFromRows();
      log.prepareToAppend();
    }
    endOrphans(terminator, notes);
  }

  /** True also of an empty file, and of a first record that a crash cut short. */
  private boolean startsLikeJournal() {
    return journal.start(9).matches("[0-9a-f]{0,8}\t?");
  }

  private void completeFromRows() throws IOException {
    Map<String, Attempt> open = new HashMap<>();
    history.openAttempts().forEach(attempt -> open.put(LogRow.key(attempt), attempt));
    BufferedReader rows = new BufferedReader(new InputStreamReader(log.contents(), UTF_8));
    for (String row = rows.readLine(); row != null && !open.isEmpty(); row = rows.readLine()) {
      Attempt started = open.remove(LogRow.key(row));
      Attempt ended = started == null ? null : LogRow.complete(started, row);
      if (ended != null) {
        history.attempt(ended);
        journal.append(Journal.encode(ended));
      }
    }
  }

  private void endOrphans(Terminator terminator, Consumer<String> notes) {
    if (history.isEmpty()) {
      return;
    }
    if (!history.openAttempts().isEmpty() && history.hasLiveRunner()) {
      throw new BatchException(path + " is a copy of a log whose runner is still at work");
    }
    if (terminator.end(history.survivors(), history::isOrphan).join() > 0) {
      notes.accept("ended the jobs that outlived an earlier runner");
    }
    for (String host : history.otherHosts()) {
      notes.accept(
          "an earlier runner died on " + host + "; jobs left there cannot be ended from here");
    }
  }

  /** Where the log really is. */
  public Path path() {
    return log.path();
  }

  /** Whether this run starts the log again rather than adding to it. */
  public boolean isFresh() {
    return fresh;
  }

  /**
   * Starts to write. A log that is not empty always has a journal that matches it, wherever a crash
   * falls among these steps.
   */
  public synchronized void begin(Runner runner) {
    if (fresh) {
      try {
        log.empty();
        journal.empty();
      } catch (IOException e) {
        throw new BatchException("write " + path, e);
      }
      history = new History();
    }
    record(runner);
    if (fresh) {
      log.append(LogRow.HEADER);
    }
  }

  /** What earlier runs did. */
  public History history() {
    return history;
  }

  /** Reads the journal again. Call it only while no job runs. */
  public synchronized void replay(Journal.Listener listener) {
    try {
      Journal.read(Journal.beside(path), journal.contents(), listener);
      journal.prepareToAppend();
    } catch (IOException e) {
      throw new BatchException("read " + path, e);
    }
  }

  public synchronized void record(Runner runner) {
    journal.append(Journal.encode(runner));
  }

  /** Records an attempt's start or end. Only a finished job gets a row in the log. */
  public synchronized void record(Attempt attempt, String host) {
    if (attempt.state().isFinished()) {
      log.append(LogRow.encode(attempt, host));
    }
    journal.append(Journal.encode(attempt));
  }

  /** Says which folder this run's jobs work in. Call it before asking the history about them. */
  public synchronized void enter(Path directory) {
    journal.append(Journal.encode(history.enter(directory, path)));
  }

  /** Records how far the run is, unless that is what was last recorded. */
  public synchronized void record(Counts counts) {
    String record = Journal.encode(counts);
    if (!record.equals(lastCounts)) {
      lastCounts = record;
      journal.append(record);
    }
  }

  public synchronized void record(Rerun rerun) {
    journal.append(Journal.encode(rerun));
  }

  public synchronized void recordFiles(long id, List<FileState> files) {
    journal.append(Journal.encodeFiles(id, files));
  }

  public synchronized void recordFailureKept(long run, long id) {
    journal.append(Journal.encodeKept(run, id));
  }

  public synchronized void recordProcess(long id, long pid) {
    journal.append(Journal.encodeProcess(id, pid, System.currentTimeMillis()));
  }

  /** Makes what has been recorded survive a power cut. */
  public void sync() {
    journal.sync();
    log.sync();
  }

  @Override
  public void close() {
    try {
      journal.close();
    } finally {
      log.close();
    }
  }
}
