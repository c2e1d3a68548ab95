package dev.baton.batch.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.JobGraph;
import dev.baton.batch.input.Format;
import dev.baton.batch.input.Rows;
import dev.baton.batch.report.Report;
import dev.baton.batch.report.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The files in version-1 and version-1-files were written by the first release. They must never be
 * regenerated.
 */
class JournalFormatTest {
  private Bench bench;

  @BeforeEach
  void copyFixture(@TempDir Path folder) throws Exception {
    for (String name : List.of("plan.toml", "run.log", "run.log.journal")) {
      try (InputStream bytes = getClass().getResourceAsStream("version-1/" + name)) {
        Files.copy(bytes, folder.resolve(name));
      }
    }
    bench = new Bench(folder);
    bench.options.log(folder.resolve("run.log")).logMode(LogMode.RESUME);
  }

  @Test
  void aVersion1PlanResumes() throws Exception {
    BatchResult result = bench.runner().run(JobGraph.read(bench.file("plan.toml")));
    assertThat(
            List.of(
                result.succeeded(),
                result.failed(),
                result.succeededBefore(),
                result.failedBefore()))
        .containsExactly(0L, 0L, 2L, 1L);
    assertThat(bench.err()).doesNotContain("damaged");
  }

  @Test
  void aVersion1ListResumes() throws Exception {
    List<String> values = List.of("a", "it's é", "a", "a");
    String template = ": {} \"{}\" '{}' `: {}` {#} {%} {cpus} {node}";
    BatchResult result =
        bench.runner().run(Bench.list(Rows.ofWords(values, Format.LINES), template));
    assertThat(List.of(result.succeeded(), result.succeededBefore())).containsExactly(1L, 3L);
  }

  @Test
  void aVersion1RunWithOutputsResumesAndIsCheckedFromThenOn() throws Exception {
    Files.createDirectory(bench.file("out"));
    for (String name :
        List.of(
            "plan.toml", "samples.csv", "run.log", "run.log.journal", "out/a.txt", "out/b.txt")) {
      try (InputStream bytes = getClass().getResourceAsStream("version-1-files/" + name)) {
        Files.copy(bytes, bench.file(name), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    assertThat(Status.render(bench.file("run.log"), false).get(1))
        .startsWith("5 done, 0 running, 1 failed");
    Files.createFile(bench.file("go"));
    bench.options.logMode(LogMode.RESUME_FAILED);
    JobGraph plan = JobGraph.read(bench.file("plan.toml"));
    BatchResult result = bench.runner().run(plan);
    assertThat(List.of(result.succeeded(), result.succeededBefore())).containsExactly(1L, 3L);
    assertThat(bench.runner().run(plan).succeededBefore()).isEqualTo(4);

    Files.writeString(bench.file("out/a.txt"), "x\n");
    assertThat(bench.runner().run(plan).succeeded()).isEqualTo(2);
    assertThat(bench.file("total.txt")).hasContent("a\nb\n");
  }

  @Test
  void aVersion1JournalIsReported() {
    assertThat(Report.render(bench.file("run.log")))
        .contains("exit 3, tried again", "<b>second</b>", "node 0");
  }

  @Test
  void unknownRecordsArePassedOverButALaterVersionIsRefused() throws Exception {
    Path journal = bench.file("run.log.journal");
    Files.writeString(journal, Fields.encode(List.of("energy", 7)), StandardOpenOption.APPEND);
    assertThat(Journal.read(journal, new History())).isZero();
    Files.writeString(journal, Fields.encode(List.of("run", 3)), StandardOpenOption.APPEND);
    assertThatThrownBy(() -> bench.run("true", "a")).hasMessageContaining("version 3");
  }

  @Test
  void anyTextSurvivesAField() throws IOException {
    List<String> fields = List.of("", "a\tb\r\nc\\n\0", "é\\");
    List<String> many = Collections.nCopies(30_000, "field");
    Line line =
        new Line(
            new ByteArrayInputStream(
                (Fields.encode(many) + Fields.encode(fields).stripTrailing()).getBytes(UTF_8)));
    for (List<String> expected : List.of(many, fields)) {
      assertThat(line.advance() && line.isIntact()).isTrue();
      assertThat(line.texts()).isEqualTo(expected);
    }
    assertThat(line.advance()).isFalse();
  }
}
