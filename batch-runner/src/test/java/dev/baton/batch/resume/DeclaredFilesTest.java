package dev.baton.batch.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What declared inputs and outputs mean for a run, and for the user's files. */
class DeclaredFilesTest {
  private Bench bench;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    bench = new Bench(folder);
    bench.options.log(folder.resolve("log")).logMode(LogMode.RESUME).slots(1);
  }

  @Test
  void aJobComesAfterWhoeverWritesItsInputUnderAnyName() throws Exception {
    Files.createSymbolicLink(bench.file("alias"), Files.createDirectory(bench.file("d")));
    Files.createSymbolicLink(bench.file("link"), Path.of("d/file"));
    for (String input :
        List.of(
            "d/file",
            "./alias/file",
            "d/../d/file",
            "link",
            "d",
            "tree/leaf",
            bench.file("d/file").toString())) {
      bench.options.logMode(LogMode.OVERWRITE);
      bench.run(
          reads("reader", "printf r", input),
          writes("a", "date +%s%N > d/file; printf w", "d/file"),
          writes("b", "mkdir -p tree; date +%s%N > tree/leaf; printf w", "tree").after("a"));
      assertThat(bench.out())
          .as(input)
          .isIn(input.startsWith("tree") ? List.of("wwr") : List.of("wrw", "wwr"));
    }
  }

  @Test
  void onlyNewContentInAnInputFolderRunsItsReaderAgain() throws Exception {
    Path file = Files.createDirectories(bench.file("in/deep")).resolve("big");
    byte[] bytes = new byte[3 << 20];
    Files.write(file, bytes);
    Job.Builder job = reads("a", "true", "in");
    bench.run(job);
    Files.write(file, bytes);
    assertThat(bench.run(job).succeededBefore()).isOne();
    bytes[1 << 20] = 1;
    Files.write(file, bytes);
    assertThat(bench.run(job).succeeded()).isOne();
    Files.move(file, file.resolveSibling("renamed"));
    assertThat(bench.run(job).succeeded()).isOne();
  }

  @Test
  void touchedFilesAreReadOnceAndTheirNewTimesRecorded() throws Exception {
    Path input = Files.write(bench.file("in"), new byte[3 << 20]);
    Job.Builder job = reads("a", "true", "in");
    bench.run(job);
    Files.setLastModifiedTime(input, FileTime.fromMillis(5000));
    assertThat(bench.run(job).succeededBefore()).isOne();
    assertThat(Files.readString(bench.file("log.journal")))
        .containsPattern("\tfiles\t.*\tin\t3145728\t5000000000\t");
  }

  @Test
  void aMissingInputFailsItsJobAndCostsNoResult() throws Exception {
    Files.writeString(bench.file("in"), "text");
    Job.Builder job = writes("a", "cat in > out", "out").input(Path.of("in"));
    bench.run(job);
    Files.move(bench.file("in"), bench.file("away"));
    assertThat(bench.run(job).exitStatus()).isOne();
    assertThat(bench.err()).contains("its input in does not exist");
    assertThat(bench.file("out")).hasContent("text");
    Files.move(bench.file("away"), bench.file("in"));
    assertThat(bench.run(job).succeededBefore()).isOne();
  }

  @Test
  void aJobMayUseItsInputUp() throws Exception {
    Job.Builder job = writes("a", "mv in out", "out").input(Path.of("in"));
    for (String text : List.of("first", "second")) {
      Files.writeString(bench.file("in"), text);
      bench.run(job);
      assertThat(bench.run(job).succeededBefore()).isOne();
      assertThat(bench.file("out")).hasContent(text);
    }
  }

  @Test
  void anInputThatChangesUnderAJobFailsIt() throws Exception {
    Files.writeString(bench.file("in"), "old");
    Job.Builder job = writes("a", "cat in > out; printf new > in", "out").input(Path.of("in"));
    assertThat(bench.run(job).exitStatus()).isOne();
    assertThat(bench.err()).contains("its input in changed while it ran");
    assertThat(bench.run(job).exitStatus()).isZero();
    assertThat(bench.file("out")).hasContent("new");
  }

  @Test
  void aFailureStandsUntilItsScriptIsMended() throws Exception {
    Files.writeString(bench.file("script"), "exit 1");
    Job.Builder job = writes("a", ". ./script", "out").input(Path.of("script"));
    bench.run(job);
    BatchResult again = bench.run(job);
    assertThat(List.of(again.failedBefore(), (long) again.exitStatus())).containsExactly(1L, 1L);
    Files.writeString(bench.file("script"), "touch out");
    assertThat(bench.run(job).succeeded()).isOne();
  }

  @Test
  void theUsersOwnFilesNeitherCountNorGo() throws Exception {
    Files.writeString(Files.createDirectory(bench.file("d")).resolve("mine"), "mine\n");
    for (String output : List.of("d/mine", "d")) {
      assertThat(bench.run(writes(output, "true", output)).failed()).isOne();
      assertThat(bench.err())
          .contains("did not write its output " + output + ", which was there before");
    }
    bench.run(writes("a", "echo 1 >> d/mine", "d/mine"));
    bench.run(writes("a", "echo 2 >> d/mine", "d/mine"));
    bench.run(writes("b", "echo 3 > d/new", "d"));
    assertThat(bench.run(writes("b", "echo 4 > d/new", "d")).succeeded()).isOne();
    assertThat(bench.file("d/mine")).hasContent("mine\n1\n2\n");
  }

  @Test
  void aFolderIsClearedOnlyOfWhatJobsCreated() throws Exception {
    Job.Builder first = writes("a", "mkdir -p d; touch d/first", "d");
    bench.run(first);
    Files.writeString(bench.file("d/notes"), "mine");
    assertThat(bench.run(first).succeededBefore()).isOne();
    bench.run(writes("a", "mkdir -p d; touch d/second", "d"));
    assertThat(bench.file("d").toFile().list()).containsOnly("notes", "second");

    bench.run(writes("link", "ln -s d alias", "alias"));
    assertThat(bench.run(writes("link", "ln -s ./d alias", "alias")).succeeded()).isOne();
    assertThat(bench.file("d/notes")).hasContent("mine");
    assertThat(bench.folder.toFile().list()).containsOnly("d", "alias", "log", "log.journal");
  }

  @Test
  void aTypingMistakeCostsNoResult() throws Exception {
    Job.Builder good = writes("a", "echo result > deep/er/out", "deep/er/out");
    bench.run(good);
    assertThat(bench.run(writes("a", "ehco result", "deep/er/out")).failed()).isOne();
    assertThat(bench.run(good).succeededBefore()).isOne();
    assertThat(bench.file("deep/er/out")).hasContent("result");
  }

  @Test
  void aRetryStartsWithoutTheLastAttemptsOutput() throws Exception {
    bench.options.log(null).logMode(LogMode.CREATE);
    bench.run(
        writes("a", "echo line >> out; test -e once || { touch once; false; }", "out").attempts(2));
    assertThat(bench.file("out")).hasContent("line\n");
  }

  @Test
  void aJobWithoutOutputsRunsAgainWhenItsEditIsUndone() throws Exception {
    for (String value : List.of("A", "B", "A")) {
      bench.run(
          Job.shell("a", "echo " + value + " > side"),
          writes("b", "cp side out", "out").after("a"));
      assertThat(bench.file("out")).hasContent(value);
    }
  }

  @Test
  void aJobThatUsesItsNumberRunsAgainUnderAnother() throws Exception {
    bench.run("echo {} > out{#}", "a", "b");
    bench.run("echo {} > out{#}", "new", "a", "b");
    assertThat(bench.file("out2")).hasContent("a");
    assertThat(bench.file("out3")).hasContent("b");
  }

  @Test
  void sharedOutputsAreRefusedBeforeAnythingStarts() throws Exception {
    assertThatThrownBy(() -> bench.run(writes("a", "touch x", "x"), writes("b", "touch x", "./x")))
        .hasMessageContaining("job b has the output x, and so has job a");
    assertThatThrownBy(
            () -> bench.run(writes("a", "mkdir x", "x"), writes("b", "touch x/y", "x/y")))
        .hasMessageContaining("neither comes after the other");
    assertThatThrownBy(() -> bench.run(writes("a", "touch d/x", "d/x").input(Path.of("d"))))
        .hasMessageContaining("writes to its own input d");
    assertThat(bench.folder).isEmptyDirectory();
    assertThat(
            bench
                .run(writes("a", "true", "x").after("b"), writes("b", "touch x/y", "x/y"))
                .succeeded())
        .isEqualTo(2);
  }

  @Test
  void aSourceOfIndependentJobsCannotShareFiles() {
    Job writer = writes("", "touch x", "x").directory(bench.folder).build();
    Job reader = reads("", "true", "x").directory(bench.folder).build();
    for (List<Job> jobs : List.of(List.of(writer, reader), List.of(reader, writer))) {
      Queue<Job> source = new ArrayDeque<>(jobs);
      assertThatThrownBy(() -> bench.runner().run(source::poll)).hasMessageContaining("JobGraph");
    }
  }

  @Test
  void oneStepRunsWithWhatItNeedsOrIsForced() throws Exception {
    Job.Builder[] jobs = {
      Job.shell("a", "printf a"),
      Job.shell("b[1]", "printf b").after("a"),
      Job.shell("c", "printf c").after("b[1]")
    };
    bench.options.only(List.of("b"));
    assertThat(bench.run(jobs).exitStatus()).isZero();
    assertThat(bench.out()).isEqualTo("ab");
    bench.options.only(List.of()).force(List.of("b[1]"));
    bench.run(jobs);
    assertThat(bench.out()).isEqualTo("bc");
    bench.options.force(List.of("d"));
    assertThatThrownBy(() -> bench.run(jobs)).hasMessageContaining("there are a, b, c");
  }

  @Test
  void aDryRunSaysWhyAndWritesNothing() throws Exception {
    Files.writeString(bench.file("in"), "1");
    Job.Builder a = writes("a", "cp in x", "x").input(Path.of("in"));
    Job.Builder b = reads("b", "true", "x");
    Job.Builder c = writes("c", "touch y", "y");
    bench.run(a, b, c, Job.shell("d", "true"), Job.shell("e", "true"));
    Files.writeString(bench.file("in"), "2");
    Files.delete(bench.file("y"));
    String journal = Files.readString(bench.file("log.journal"));
    bench
        .runner()
        .dryRun(
            JobGraph.of(
                bench.folder,
                Stream.of(
                        a,
                        b,
                        c,
                        Job.shell("d", ": new"),
                        Job.shell("e", "true"),
                        Job.shell("f", "true"))
                    .map(Job.Builder::build)
                    .toList()),
            null);
    assertThat(bench.out().lines().filter(line -> line.startsWith("#")))
        .map(line -> line.replaceFirst("# job . (.):.* runs because", "$1"))
        .containsExactlyInAnyOrder(
            "a its input in has changed",
            "b it comes after a, which has to run",
            "c its output y has gone",
            "d its command, directory or variables have changed",
            "f it has not run here before");
    assertThat(bench.file("log.journal")).hasContent(journal);
  }

  private static Job.Builder reads(String name, String command, String input) {
    return Job.shell(name, command).input(Path.of(input));
  }

  private static Job.Builder writes(String name, String command, String output) {
    return Job.shell(name, command).output(Path.of(output));
  }
}
