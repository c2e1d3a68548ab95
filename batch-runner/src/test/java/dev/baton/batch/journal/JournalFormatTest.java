package dev.baton.batch.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.JobGraph;
import dev.baton.batch.input.Format;
import dev.baton.batch.input.ListJobs;
import dev.baton.batch.input.Rows;
import dev.baton.batch.report.Report;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files in version-1 were written by the first release. They must never be regenerated. */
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
        bench.runner().run(new ListJobs(Rows.ofWords(values, Format.LINES), template, List.of()));
    assertThat(List.of(result.succeeded(), result.succeededBefore())).containsExactly(1L, 3L);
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
    Files.writeString(journal, Fields.encode(List.of("run", 2)), StandardOpenOption.APPEND);
    assertThatThrownBy(() -> bench.run("true", "a")).hasMessageContaining("version 2");
  }

  @Test
  void anyTextSurvivesAField() {
    List<String> fields = List.of("", "a\tb\r\nc\\n\0", "é\\");
    assertThat(Fields.decode(Fields.encode(fields).stripTrailing())).isEqualTo(fields);
  }
}
