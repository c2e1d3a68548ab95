package dev.baton.batch;

import static dev.baton.batch.Bench.awaitFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest {
  private Bench bench;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    bench = new Bench(folder);
    bench.options.slots(4);
  }

  @Test
  void jobsDoNotInterleave() throws Exception {
    bench.run("printf {}; touch {}; " + awaitFile("a -a -e b") + "echo {}; echo e{} >&2", "a", "b");
    assertThat(bench.out().lines()).containsExactlyInAnyOrder("aa", "bb");
    assertThat(bench.err().lines()).containsExactlyInAnyOrder("ea", "eb");
  }

  @Test
  void keepOrderHoldsLaterJobsBack() throws Exception {
    bench.options.keepOrder(true).slots(2);
    bench.run(
        "if [ {} = 1 ]; then " + awaitFile("5") + "fi; touch {}; [ {} = 3 ] || echo {}",
        "1",
        "2",
        "3",
        "4",
        "5");
    assertThat(bench.out()).isEqualTo("1\n2\n4\n5\n");
  }

  @Test
  void binaryOutputPassesByteForByte() throws Exception {
    byte[] bytes = new byte[3_000_001];
    new Random(1).nextBytes(bytes);
    Files.write(bench.file("data"), bytes);
    for (boolean lineBuffer : new boolean[] {false, true}) {
      bench.options.lineBuffer(lineBuffer);
      bench.run("cat {}; cat {} >&2", "data");
      assertThat(bench.out.toByteArray()).isEqualTo(bytes);
      assertThat(bench.err.toByteArray()).isEqualTo(bytes);
    }
  }

  @Test
  void lineBufferPrintsWholeLinesWhileTheJobRuns() throws Exception {
    bench.options.lineBuffer(true).tag(true);
    FutureTask<BatchResult> run =
        new FutureTask<>(
            () -> bench.run("printf 'one\\ntw'; " + awaitFile("go") + "echo o; : {}", "a", "b"));
    new Thread(run).start();
    Bench.awaitThat(() -> bench.out().lines().count() == 2);
    assertThat(bench.out().lines()).containsExactlyInAnyOrder("a\tone", "b\tone");
    Files.createFile(bench.file("go"));
    run.get();
    assertThat(bench.out().lines().skip(2)).containsExactlyInAnyOrder("a\ttwo", "b\ttwo");
  }

  @Test
  void lateOutputOfABackgroundProcessIsKept() throws Exception {
    bench.run("(sleep 0.1; echo {}) &", "late");
    assertThat(bench.out()).isEqualTo("late\n");
  }

  @Test
  void resultsStayInsideTheirFolder() throws Exception {
    bench.options.results(bench.file("r"));
    bench.run("echo {}", "../a", "..", "x".repeat(300));
    assertThat(bench.file("r/1/..\\_a/stdout")).hasContent("../a");
    assertThat(bench.file("r/1/\\../seq")).hasContent("2");
    assertThat(bench.file("r").toFile().list()).containsExactly("1");
    assertThat(bench.file("r/1").toFile().list()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"seq", "stdout", "stderr"})
  void resultsReplaceOnlyEarlierResults(String name) throws Exception {
    bench.options.results(bench.folder);
    Path own =
        Files.writeString(Files.createDirectory(bench.file("data")).resolve(name), "GATTACA");
    assertThatThrownBy(() -> bench.run(Job.shell("data", "echo first")))
        .hasMessageStartingWith(own + " exists and is not a job's result");
    assertThat(own).hasContent("GATTACA");

    Files.delete(own);
    bench.run(Job.shell("data", "echo first"));
    bench.run(Job.shell("data", "echo second"));
    assertThat(bench.file("data/stdout")).hasContent("second");
  }

  @Test
  void lostOutputIsNeverLoggedAsSuccess() throws Exception {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    bench.options.log(bench.file("log")).logMode(BatchOptions.LogMode.RESUME).out(full);
    assertThatThrownBy(() -> bench.run("echo", "a")).hasMessageContaining("No space left");
    bench.options.out(bench.out);
    bench.run("echo", "a");
    assertThat(bench.out()).isEqualTo("a\n");
  }

  @Test
  void onlyATerminalGetsABarAndASummary() throws Exception {
    bench.run("exit", "0", "3");
    assertThat(bench.err()).matches("baton: job 2 failed \\(exit 3\\): .*\n");

    bench.options.progress(true).slots(1);
    FutureTask<BatchResult> run =
        new FutureTask<>(
            () -> bench.run("[ {} = 0 ] || " + awaitFile("go") + "exit {} #\u001b[2J", "0", "3"));
    new Thread(run).start();
    Bench.awaitThat(() -> bench.err().contains("] 1/2, about "));
    Files.createFile(bench.file("go"));
    run.get();
    assertThat(bench.err())
        .contains("job 2 failed (exit 3)", "1 job succeeded, 1 failed")
        .doesNotContain("\u001b[2J");
  }
}
