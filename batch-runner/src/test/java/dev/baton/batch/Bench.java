package dev.baton.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.input.Format;
import dev.baton.batch.input.Grouping;
import dev.baton.batch.input.ListJobs;
import dev.baton.batch.input.Recipe;
import dev.baton.batch.input.Rows;
import dev.baton.batch.template.Shell;
import dev.baton.batch.template.Template;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs real jobs in a scratch folder, and keeps what the last run printed. */
public final class Bench {
  public final ByteArrayOutputStream out = new ByteArrayOutputStream();
  public final ByteArrayOutputStream err = new ByteArrayOutputStream();
  public final BatchOptions.Builder options = BatchOptions.builder().out(out).err(err);
  public final Path folder;

  public Bench(Path folder) {
    this.folder = folder;
  }

  /** Shell code that waits until a file exists. */
  public static String awaitFile(String name) {
    return "until [ -e " + name + " ]; do sleep 0.01; done; ";
  }

  public static void awaitThat(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(5);
    }
  }

  public BatchResult run(String template, String... values) throws InterruptedException {
    String inFolder = "cd " + Shell.quoted(folder.toString()) + "; " + template;
    return runner()
        .run(ListJobs.checked(() -> list(Rows.ofWords(List.of(values), Format.LINES), inFolder)));
  }

  public static ListJobs list(Rows rows, @Nullable String template) {
    return new ListJobs(
        rows,
        new Recipe(template, List.of(), List.of(), null, null, Template.USUAL_MARKER),
        Grouping.SINGLE);
  }

  public BatchResult run(Job.Builder... jobs) throws InterruptedException {
    return runner()
        .run(JobGraph.of(folder, List.of(jobs).stream().map(Job.Builder::build).toList()));
  }

  public BatchRunner runner() {
    out.reset();
    err.reset();
    return new BatchRunner(options.build());
  }

  public String out() {
    return out.toString(UTF_8);
  }

  public String err() {
    return err.toString(UTF_8);
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  /** Whether the process whose id a job wrote to this file still runs. */
  public boolean isAlive(String pidFile) throws IOException {
    String pid = Files.readString(file(pidFile)).strip();
    // In the other order, a zombie that is reaped between the two tests would pass for alive.
    Process ps =
        new ProcessBuilder("bash", "-c", "! grep -qs ') [ZX]' /proc/$0/stat && kill -0 $0", pid)
            .start();
    return ps.onExit().join().exitValue() == 0;
  }
}
