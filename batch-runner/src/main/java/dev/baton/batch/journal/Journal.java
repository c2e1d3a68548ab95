package dev.baton.batch.journal;

import dev.baton.batch.BatchException;
import dev.baton.batch.files.FileState;
import dev.baton.batch.files.FileState.Role;
import dev.baton.batch.process.Outcome;
import dev.baton.batch.process.Usage;
import dev.baton.batch.system.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The journal's records, which docs/internals/journal.md specifies. Every later release must read
 * what this one writes. A reader passes over unknown kinds of record and over extra fields, so
 * either can be added without a new version.
 */
public final class Journal {
  private static final int VERSION = 2;
  private static final int FIELDS_OF_A_VERSION_1_JOB = 15;
  private static final int FIELDS_OF_A_FILE = 6;
  private static final String SUFFIX = ".journal";

  /** Receives a journal's records in order. */
  public interface Listener {
    default void runner(Runner runner) {}

    default void attempt(Attempt attempt) {}

    /** The process that the last attempt at a job started. */
    default void process(long id, long pid, long start) {}

    /** The folder of the jobs that follow. */
    default void folder(Folder folder) {}

    /** A finished job's files, found to have the same content under new times. */
    default void files(long id, List<FileState> files) {}

    default void counts(Counts counts) {}

    /** Comes before the attempt that it belongs to. */
    default void rerun(Rerun rerun) {}

    /** A run leaves a job's earlier failure standing. */
    default void failureKept(long run, long id) {}
  }

  private Journal() {}

  /** The journal that belongs to a job log, wherever links to the log lead. */
  public static Path beside(Path log) {
    try {
      Path real = Files.exists(log) ? log.toRealPath() : log;
      return FileNames.withSuffix(real, SUFFIX);
    } catch (IOException e) {
      throw new BatchException("read " + log, e);
    }
  }

  /** The journal that a user means by a job log's name, or by the journal's own. */
  public static Path find(Path log) {
    Path journal = beside(log);
    if (Files.exists(journal)) {
      return journal;
    } else if (log.toString().endsWith(SUFFIX)) {
      return log;
    }
    throw new BatchException(
        log + " is not a job log of baton run --joblog: there is no " + journal.getFileName());
  }

  /** The reverse of {@link #beside}. */
  public static Path logOf(Path journal) {
    String name = FileNames.text(journal.toAbsolutePath());
    return FileNames.path(name.substring(0, name.length() - SUFFIX.length()));
  }

  /** Reads a journal, and returns how many damaged records it passed over. */
  public static long read(Path journal, Listener listener) {
    try (InputStream bytes = Files.newInputStream(journal)) {
      return read(journal, bytes, listener);
    } catch (IOException e) {
      throw new BatchException("read " + journal, e);
    }
  }

  static long read(Path journal, InputStream bytes, Listener listener) throws IOException {
    Line fields = new Line(bytes);
    long damaged = 0;
    while (fields.advance()) {
      if (!fields.isIntact()) {
        damaged++;
        continue;
      }
      switch (fields.text(0)) {
        case "run" -> listener.runner(runner(journal, fields));
        case "job" -> listener.attempt(attempt(fields));
        case "pid" -> listener.process(fields.hex(1), fields.number(2), fields.number(3));
        case "folder" -> listener.folder(new Folder(fields.hex(1), fields.text(2), fields.text(3)));
        case "files" -> listener.files(fields.hex(1), files(fields, 2));
        case "counts" ->
            listener.counts(
                new Counts(
                    fields.hex(1),
                    fields.number(2),
                    fields.number(3),
                    fields.number(4),
                    fields.number(5),
                    fields.number(6) != 0));
        case "kept" -> listener.failureKept(fields.hex(1), fields.hex(2));
        case "rerun" ->
            listener.rerun(
                new Rerun(
                    fields.hex(1),
                    fields.text(2),
                    FileNames.path(fields.text(3)),
                    fields.number(4) != 0));
        default -> {}
      }
    }
    return damaged;
  }

  static String encode(Runner runner) {
    List<String> nodes = new ArrayList<>();
    runner.nodes().forEach((id, cpus) -> nodes.add(id + ":" + Fields.join(cpus)));
    return Fields.encode(
        List.of(
            "run",
            VERSION,
            hex(runner.id()),
            runner.host(),
            runner.start(),
            String.join(" ", nodes),
            runner.process()));
  }

  private static Runner runner(Path journal, Line fields) {
    if (fields.number(1) > VERSION) {
      throw new BatchException(
          "%s is a version %s journal, and this Baton reads up to version %d; use a newer Baton"
              .formatted(journal, fields.text(1), VERSION));
    }
    Map<Integer, List<Integer>> nodes = new LinkedHashMap<>();
    for (String node : fields.text(5).split(" ", -1)) {
      int colon = node.indexOf(':');
      nodes.put(Integer.valueOf(node.substring(0, colon)), Fields.split(node.substring(colon + 1)));
    }
    return new Runner(fields.hex(2), fields.text(3), fields.number(4), nodes, fields.text(6));
  }

  static String encode(Attempt attempt) {
    Outcome outcome = attempt.outcome();
    List<Object> fields =
        new ArrayList<>(
            List.of(
                "job",
                outcome.state(),
                hex(attempt.id()),
                hex(attempt.run()),
                attempt.sequence(),
                hex(attempt.lineage()),
                Fields.join(attempt.cpus()),
                attempt.start(),
                attempt.millis(),
                outcome.exitValue(),
                outcome.signal(),
                attempt.outputBytes(),
                outcome.detail(),
                attempt.name(),
                attempt.command()));
    Evidence evidence = attempt.evidence();
    List<FileState> files = evidence.files();
    if (files != null) {
      Usage usage = evidence.usage();
      Collections.addAll(
          fields,
          usage.cpuMillis(),
          usage.peakBytes(),
          usage.peakIsBound() ? 1 : 0,
          evidence.errors());
      addFiles(fields, files);
    }
    return Fields.encode(fields);
  }

  private static Attempt attempt(Line fields) {
    Outcome outcome =
        new Outcome(
            Outcome.State.valueOf(fields.text(1)),
            (int) fields.number(9),
            (int) fields.number(10),
            fields.text(12));
    return new Attempt(
        fields.hex(2),
        fields.hex(3),
        fields.number(4),
        fields.hex(5),
        fields.text(13),
        fields.text(14),
        Fields.split(fields.text(6)),
        fields.number(7),
        fields.number(8),
        outcome,
        fields.number(11),
        fields.size() == FIELDS_OF_A_VERSION_1_JOB
            ? Evidence.UNRECORDED
            : new Evidence(
                new Usage(fields.number(15), fields.number(16), fields.number(17) != 0),
                fields.text(18),
                files(fields, 19)));
  }

  private static void addFiles(List<Object> fields, List<FileState> files) {
    fields.add(files.size());
    for (FileState file : files) {
      Collections.addAll(
          fields,
          file.role(),
          file.path(),
          file.size(),
          file.modified(),
          file.changed(),
          hex(file.digest()));
    }
  }

  private static List<FileState> files(Line fields, int start) {
    FileState[] files = new FileState[(int) fields.number(start)];
    for (int i = 0, at = start + 1; i < files.length; i++, at += FIELDS_OF_A_FILE) {
      files[i] =
          new FileState(
              Role.valueOf(fields.text(at)),
              fields.text(at + 1),
              fields.number(at + 2),
              fields.number(at + 3),
              fields.number(at + 4),
              fields.hex(at + 5));
    }
    return List.of(files);
  }

  static String encodeFiles(long id, List<FileState> files) {
    List<Object> fields = new ArrayList<>(List.of("files", hex(id)));
    addFiles(fields, files);
    return Fields.encode(fields);
  }

  static String encode(Folder folder) {
    return Fields.encode(List.of("folder", hex(folder.id()), folder.absolute(), folder.relative()));
  }

  static String encode(Counts counts) {
    return Fields.encode(
        List.of(
            "counts",
            hex(counts.run()),
            counts.total(),
            counts.succeededBefore(),
            counts.failedBefore(),
            counts.skipped(),
            counts.ended() ? 1 : 0));
  }

  static String encode(Rerun rerun) {
    return Fields.encode(
        List.of(
            "rerun",
            hex(rerun.id()),
            rerun.command(),
            rerun.directory(),
            rerun.complete() ? 1 : 0));
  }

  static String encodeKept(long run, long id) {
    return Fields.encode(List.of("kept", hex(run), hex(id)));
  }

  static String encodeProcess(long id, long pid, long start) {
    return Fields.encode(List.of("pid", hex(id), pid, start));
  }

  private static String hex(long value) {
    return HexFormat.of().toHexDigits(value);
  }
}
