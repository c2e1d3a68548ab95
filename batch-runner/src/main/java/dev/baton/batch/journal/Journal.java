package dev.baton.batch.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import dev.baton.batch.process.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The journal's records, which docs/journal.md specifies. Every later release must read what this
 * one writes. A reader passes over unknown kinds of record and over extra fields, so either can be
 * added without a new version.
 */
public final class Journal {
  private static final int VERSION = 1;
  private static final String SUFFIX = ".journal";

  /** Receives a journal's records in order. */
  public interface Listener {
    default void runner(Runner runner) {}

    default void attempt(Attempt attempt) {}

    /** The process that the last attempt at a job started. */
    default void process(long id, long pid, long start) {}
  }

  private Journal() {}

  /** The journal that belongs to a job log, wherever links to the log lead. */
  public static Path beside(Path log) {
    try {
      Path real = Files.exists(log) ? log.toRealPath() : log;
      return real.resolveSibling(real.getFileName() + SUFFIX);
    } catch (IOException e) {
      throw new BatchException("read " + log, e);
    }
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
    BufferedReader lines = new BufferedReader(new InputStreamReader(bytes, UTF_8));
    long damaged = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      List<String> fields = Fields.decode(line);
      if (fields == null) {
        damaged++;
        continue;
      }
      switch (fields.get(0)) {
        case "run" -> listener.runner(runner(journal, fields));
        case "job" -> listener.attempt(attempt(fields));
        case "pid" -> listener.process(hex(fields, 1), number(fields, 2), number(fields, 3));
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

  private static Runner runner(Path journal, List<String> fields) {
    if (number(fields, 1) > VERSION) {
      throw new BatchException(
          "%s is a version %s journal, and this Baton reads up to version %d; use a newer Baton"
              .formatted(journal, fields.get(1), VERSION));
    }
    Map<Integer, List<Integer>> nodes = new LinkedHashMap<>();
    for (String node : fields.get(5).split(" ", -1)) {
      int colon = node.indexOf(':');
      nodes.put(Integer.valueOf(node.substring(0, colon)), Fields.split(node.substring(colon + 1)));
    }
    return new Runner(hex(fields, 2), fields.get(3), number(fields, 4), nodes, fields.get(6));
  }

  static String encode(Attempt attempt) {
    Outcome outcome = attempt.outcome();
    return Fields.encode(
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
  }

  private static Attempt attempt(List<String> fields) {
    Outcome outcome =
        new Outcome(
            Outcome.State.valueOf(fields.get(1)),
            (int) number(fields, 9),
            (int) number(fields, 10),
            fields.get(12));
    return new Attempt(
        hex(fields, 2),
        hex(fields, 3),
        number(fields, 4),
        hex(fields, 5),
        fields.get(13),
        fields.get(14),
        Fields.split(fields.get(6)),
        number(fields, 7),
        number(fields, 8),
        outcome,
        number(fields, 11));
  }

  static String encodeProcess(long id, long pid, long start) {
    return Fields.encode(List.of("pid", hex(id), pid, start));
  }

  private static String hex(long value) {
    return HexFormat.of().toHexDigits(value);
  }

  private static long hex(List<String> fields, int index) {
    return HexFormat.fromHexDigitsToLong(fields.get(index));
  }

  private static long number(List<String> fields, int index) {
    return Long.parseLong(fields.get(index));
  }
}
