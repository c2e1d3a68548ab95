package dev.baton.batch.slurm;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.files.Ownership;
import dev.baton.batch.journal.Fields;
import dev.baton.batch.journal.Line;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.Row;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a shard is to do, as a file: a line of options, then a line for each job. */
record Manifest(Settings options, Path directory, List<Ticket> tickets) {
  void write(Path file) throws IOException {
    try (OutputStream lines = new BufferedOutputStream(Files.newOutputStream(file))) {
      lines.write(
          Bytes.encode(
              Fields.encode(
                  List.of(
                      directory,
                      options.slots(),
                      options.cpus(),
                      options.memory(),
                      options.layout(),
                      options.smt(),
                      options.memoryMode(),
                      options.attempts(),
                      text(options.timeout()),
                      options.grace(),
                      options.halt(),
                      options.pipefail(),
                      options.threadVariables(),
                      options.pin(),
                      options.delay(),
                      options.maxLoad(),
                      options.freeMemory(),
                      Objects.requireNonNullElse(options.nice(), ""),
                      Objects.requireNonNullElse(options.temporaryFolder(), ""),
                      options.makesDirectories()))));
      for (Ticket ticket : tickets) {
        lines.write(Bytes.encode(Fields.encode(fields(ticket))));
      }
    }
  }

  static Manifest read(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      Line line = new Line(bytes);
      line.advance();
      Iterator<String> in = fields(file, line);
      Path directory = FileNames.path(in.next());
      BatchOptions.Builder options =
          BatchOptions.builder()
              .slots(Integer.parseInt(in.next()))
              .cpus(Integer.parseInt(in.next()))
              .memory(Long.parseLong(in.next()))
              .layout(BatchOptions.Layout.valueOf(in.next()))
              .smt(Boolean.parseBoolean(in.next()))
              .memoryMode(BatchOptions.MemoryMode.valueOf(in.next()))
              .attempts(Integer.parseInt(in.next()))
              .timeout(optional(in.next(), Duration::parse))
              .grace(Duration.parse(in.next()))
              .halt(in.next())
              .pipefail(Boolean.parseBoolean(in.next()))
              .threadVariables(Boolean.parseBoolean(in.next()));
      // An earlier release's arrays may still be waiting to be merged.
      if (in.hasNext()) {
        options
            .pin(Boolean.parseBoolean(in.next()))
            .delay(Duration.parse(in.next()))
            .maxLoad(Double.parseDouble(in.next()))
            .freeMemory(Long.parseLong(in.next()))
            .nice(optional(in.next(), Integer::valueOf))
            .temporaryFolder(optional(in.next(), FileNames::path))
            .makesDirectories(Boolean.parseBoolean(in.next()));
      }
      List<Ticket> tickets = new ArrayList<>();
      while (line.advance()) {
        tickets.add(ticket(fields(file, line)));
      }
      return new Manifest(Settings.of(options.build()), directory, tickets);
    } catch (IOException e) {
      throw new BatchException("read " + file, e);
    }
  }

  private static Iterator<String> fields(Path file, Line line) {
    if (!line.isIntact()) {
      throw new BatchException(file + " is damaged");
    }
    return line.texts().iterator();
  }

  private static List<Object> fields(Ticket ticket) {
    JobSpec job = ticket.job();
    List<Object> out =
        new ArrayList<>(
            List.of(
                ticket.sequence(),
                ticket.id(),
                ticket.lineage(),
                job.name(),
                job.command(),
                job.cpus(),
                job.memory(),
                job.attempts(),
                text(job.timeout()),
                job.directory(),
                job.origin()));
    List<String> environment = new ArrayList<>();
    job.environment().forEach((name, value) -> environment.addAll(List.of(name, value)));
    for (Collection<?> list :
        List.of(
            job.row().columns(),
            job.row().values(),
            environment,
            job.outputs(),
            ticket.waitsFor(),
            job.inputs(),
            ticket.ownership().created(),
            ticket.ownership().others(),
            Stream.ofNullable(job.tag()).toList())) {
      out.add(list.size());
      out.addAll(list);
    }
    return out;
  }

  private static Ticket ticket(Iterator<String> in) {
    long sequence = Long.parseLong(in.next());
    long id = Long.parseLong(in.next());
    long lineage = Long.parseLong(in.next());
    String name = in.next();
    String command = in.next();
    int cpus = Integer.parseInt(in.next());
    long memory = Long.parseLong(in.next());
    int attempts = Integer.parseInt(in.next());
    Duration timeout = optional(in.next(), Duration::parse);
    Path directory = FileNames.path(in.next());
    String origin = in.next();
    Row row = new Row(list(in), list(in));
    Map<String, String> environment = new TreeMap<>();
    for (Iterator<String> pairs = list(in).iterator(); pairs.hasNext(); ) {
      environment.put(pairs.next(), pairs.next());
    }
    List<Path> outputs = list(in).stream().map(FileNames::path).toList();
    List<Long> waitsFor = list(in).stream().map(Long::valueOf).toList();
    List<Path> inputs = list(in).stream().map(FileNames::path).toList();
    Ownership ownership = new Ownership(Set.copyOf(list(in)), Set.copyOf(list(in)));
    JobSpec job =
        new JobSpec(
            name,
            command,
            null,
            row,
            cpus,
            memory,
            JobSpec.ANY_NODE,
            List.of(),
            attempts,
            timeout,
            environment,
            directory,
            inputs,
            outputs,
            List.of(),
            origin,
            list(in).stream().findFirst().orElse(null),
            null);
    return new Ticket(sequence, id, job, lineage, waitsFor, "", ownership);
  }

  /** Empty at the end of the line: the shards that go with a version 1 journal had fewer lists. */
  private static List<String> list(Iterator<String> in) {
    List<String> items = new ArrayList<>();
    for (int left = in.hasNext() ? Integer.parseInt(in.next()) : 0; left > 0; left--) {
      items.add(in.next());
    }
    return items;
  }

  private static String text(@Nullable Duration duration) {
    return duration == null ? "" : duration.toString();
  }

  private static <T> @Nullable T optional(String text, Function<String, T> parser) {
    return text.isEmpty() ? null : parser.apply(text);
  }
}
