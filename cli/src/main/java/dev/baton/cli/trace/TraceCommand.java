package dev.baton.cli.trace;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.baton.batch.BatchException;
import dev.baton.cli.HelpOption;
import dev.baton.cli.OutputFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code baton trace}. */
@Command(
    name = "trace",
    description = {
      "Turn a flight recording into a timeline for ui.perfetto.dev, and print the worst"
          + " contention and queue delays."
    },
    footerHeading = "%nExample:%n",
    footer = {"  " + TraceCommand.RECORD_LINE, "  baton trace app.jfr -o trace.json"})
public final class TraceCommand implements Runnable {
  static final String RECORD_LINE =
      "java -XX:StartFlightRecording:filename=app.jfr,+dev.baton.Chore#enabled=true ...";
  static final String HOW_TO_RECORD = ". Record a program that uses Baton with\n  " + RECORD_LINE;

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The recording.")
  Path recording = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "TRACE",
      description = "Where to write the trace (default: FILE.json).")
  @Nullable Path output;

  @Mixin HelpOption help;

  @Override
  public void run() {
    Path trace = output != null ? output : Path.of(recording + ".json");
    PrintWriter err = spec.commandLine().getErr();
    Findings findings = new Findings();
    try (RecordingReader reader = RecordingReader.open(recording)) {
      Timeline timeline = write(reader, trace, findings);
      reader.damage().ifPresent(damage -> err.println("baton: " + damage));
      if (!timeline.hasChores()) {
        err.println(
            "baton: the recording has no chores, so the CPU tracks are empty" + HOW_TO_RECORD);
      }
    } catch (IOException e) {
      throw new BatchException("write " + trace, e);
    }
    findings.print(spec.commandLine().getOut());
    err.println("baton: wrote " + trace + "; open it at https://ui.perfetto.dev");
  }

  /** Leaves whatever has the trace's name alone until the new one is whole. */
  private Timeline write(RecordingReader reader, Path trace, Findings findings) throws IOException {
    if (Files.exists(trace) && !Files.isRegularFile(trace)) {
      throw new BatchException(trace + " is not a regular file; name one with -o");
    }
    OutputFiles.refuseForeign(trace, TraceWriter.SIGNATURE, "trace");
    Path partial = Path.of(trace + "." + ProcessHandle.current().pid() + ".part");
    partial.toFile().deleteOnExit();
    try {
      Timeline timeline;
      try (TraceWriter writer = new TraceWriter(Files.newOutputStream(partial), reader.start())) {
        timeline = new Timeline(writer, findings);
        for (RecordedEvent event = reader.next(); event != null; event = reader.next()) {
          timeline.add(event);
        }
      }
      if (!timeline.hasBatonEvents()) {
        throw new BatchException(
            reader.damage().orElse(recording + " has no Baton events") + HOW_TO_RECORD);
      }
      Files.move(partial, trace, REPLACE_EXISTING);
      return timeline;
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
