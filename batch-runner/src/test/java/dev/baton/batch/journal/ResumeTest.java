package dev.baton.batch.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import dev.baton.batch.process.Terminator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResumeTest {
  private Bench bench;
  private Path log;
  private Path journal;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    bench = new Bench(folder);
    log = folder.resolve("log");
    journal = folder.resolve("log.journal");
    bench.options.log(log).logMode(LogMode.RESUME).slots(1);
  }

  @Test
  void jobsAreKnownByWhatTheyDoNotByTheirPosition() throws Exception {
    bench.run("echo {} {%} {cpus} >/dev/null; printf {}", "a", "b", "b", "c");
    bench.run("echo {} {%} {cpus} >/dev/null; printf {}", "c", "b", "new", "b", "a", "b");
    assertThat(bench.out()).isEqualTo("newb");
    bench.run("printf {}", "a");
    assertThat(bench.out()).isEqualTo("a");
  }

  @Test
  void onlyResumeFailedTriesFailuresAgain() throws Exception {
    bench.run("printf {}; exit {}", "0", "1");
    assertThat(bench.run("printf {}; exit {}", "0", "1").failedBefore()).isOne();
    assertThat(bench.out()).isEmpty();
    bench.options.logMode(LogMode.RESUME_FAILED);
    bench.run("printf {}; exit {}", "0", "1");
    assertThat(bench.out()).isEqualTo("1");
  }

  @Test
  void aMissingOutputRunsItsJobAndItsDependantsAgain() throws Exception {
    chain("never");
    Files.delete(bench.file("b.out"));
    chain("never");
    assertThat(bench.out()).isEqualTo("bc");
  }

  @Test
  void dependantsStayStaleAcrossAnInterruptedRun() throws Exception {
    chain("never");
    Files.delete(bench.file("b.out"));
    chain("soon,success=1");
    assertThat(bench.out()).isEqualTo("b");
    chain("never");
    assertThat(bench.out()).isEqualTo("c");
  }

  @Test
  void anAttemptThatWasCutOffCancelsAnEarlierSuccess() throws Exception {
    chain("never");
    String rows = Files.readString(log);
    int before = Files.readAllLines(journal).size();
    Files.delete(bench.file("b.out"));
    chain("never");
    List<String> added = Files.readAllLines(journal).stream().skip(before).toList();
    int kept = 1 + (int) added.stream().takeWhile(record -> !record.contains("STARTED")).count();
    Files.writeString(log, rows);
    Files.write(journal, Files.readAllLines(journal).subList(0, before + kept));
    chain("never");
    assertThat(bench.out()).isEqualTo("bc");
  }

  @Test
  void whatWaitsForAnOldFailureIsNoSuccess() throws Exception {
    Job.Builder[] jobs = {Job.shell("a", "false"), Job.shell("b", "true").after("a")};
    bench.run(jobs);
    BatchResult again = bench.run(jobs);
    assertThat(again.skipped()).containsExactly("b");
    assertThat(again.exitStatus()).isOne();
  }

  /** Replays the writes of a run, and resumes from before, within and after each. */
  @Test
  void survivesACrashAtAnyWrite() throws Exception {
    bench.run("printf {}", "a", "b");
    List<String> records = Files.readAllLines(journal);
    List<String> rows = new ArrayList<>(Files.readAllLines(log));
    Files.delete(log);
    Files.delete(journal);
    List<String> written = new ArrayList<>(List.of("", ""));
    for (String record : records) {
      boolean isEnd = record.contains("SUCCEEDED");
      if (isEnd) {
        crashWhileWriting(written, 0, rows.remove(0));
      }
      crashWhileWriting(written, 1, record);
      if (record.contains("\trun\t")) {
        crashWhileWriting(written, 0, rows.remove(0));
      }
    }
    assertThat(rows).isEmpty();
  }

  private void crashWhileWriting(List<String> written, int file, String line) throws Exception {
    for (String part : List.of(line.substring(0, 12), line.substring(12) + "\n")) {
      written.set(file, written.get(file) + part);
      Files.writeString(log, written.get(0));
      Files.writeString(journal, written.get(1));
      bench.run("printf {}", "a", "b");
      long finished = written.get(0).lines().filter(row -> row.contains("printf")).count();
      assertThat(bench.out()).as("after %s", written).isEqualTo("ab".substring((int) finished));
      assertThat(bench.run("printf {}", "a", "b").succeededBefore()).isEqualTo(2);
    }
  }

  @Test
  void aDamagedRecordChangesNothing() throws Exception {
    bench.run("printf {}; exit {}", "0", "1", "00");
    bench.options.logMode(LogMode.RESUME_FAILED);
    String rows = Files.readString(log);
    String records = Files.readString(journal);
    for (int at = 0; at < records.length(); at = records.indexOf('\n', at) + 1) {
      for (int hit : new int[] {at + 15, records.indexOf('\n', at)}) {
        Files.writeString(log, rows);
        Files.writeString(
            journal, records.substring(0, hit) + "ÿ" + records.substring(hit + 1), ISO_8859_1);
        bench.run("printf {}; exit {}", "0", "1", "00");
        assertThat(bench.out()).as("damage at %d of %s", hit, records).isEqualTo("1");
        assertThat(bench.err()).contains("damaged record");
      }
    }
  }

  @Test
  void aLogIsNotOverwrittenUnasked() throws Exception {
    bench.run("printf", "a");
    String rows = Files.readString(log);
    bench.options.logMode(LogMode.CREATE);
    assertThatThrownBy(() -> bench.run("printf", "a")).hasMessageContaining("--overwrite");
    assertThat(log).hasContent(rows);
    bench.options.logMode(LogMode.APPEND);
    bench.run("printf", "a");
    assertThat(Files.readAllLines(log)).hasSize(3);
    bench.options.logMode(LogMode.OVERWRITE);
    bench.run("printf", "b");
    bench.options.logMode(LogMode.RESUME);
    bench.run("printf", "a", "b");
    assertThat(bench.out()).isEqualTo("a");
  }

  @ParameterizedTest
  @EnumSource(names = "RETRY_FAILED", mode = EnumSource.Mode.EXCLUDE)
  void anotherProgramsFileIsLeftAlone(LogMode mode) throws Exception {
    bench.options.logMode(mode);
    Files.writeString(log, "notes");
    assertThatThrownBy(() -> bench.run("printf", "a")).hasMessageContaining("is not a job log");
    assertThat(log).hasContent("notes");
    assertThat(journal).doesNotExist();
    Files.move(log, journal);
    assertThatThrownBy(() -> bench.run("printf", "a")).hasMessageContaining("is not a journal");
    assertThat(journal).hasContent("notes");
  }

  @Test
  void aJournalLeftOverDoesNotLetAFileBeOverwritten() throws Exception {
    bench.run("printf", "a");
    Files.writeString(log, "notes");
    bench.options.logMode(LogMode.OVERWRITE);
    assertThatThrownBy(() -> bench.run("printf", "a")).hasMessageContaining("is not a job log");
    assertThat(log).hasContent("notes");
  }

  @Test
  void aLogWithoutItsJournalCanOnlyBeOverwritten() throws Exception {
    bench.run("printf", "a");
    Files.delete(journal);
    assertThatThrownBy(() -> bench.run("printf", "a")).hasMessageContaining("has no journal");
    bench.options.logMode(LogMode.OVERWRITE);
    bench.run("printf", "a");
    assertThat(Files.readAllLines(log)).hasSize(2);
  }

  @Test
  void aLogWithADamagedHeaderIsResumed() throws Exception {
    bench.run("printf", "a");
    Files.write(log, new byte[100]);
    bench.run("printf", "a", "b");
    assertThat(bench.out()).isEqualTo("b");
  }

  @Test
  void deletingTheLogStartsAgain() throws Exception {
    bench.run("printf", "a");
    Files.delete(log);
    bench.run("printf", "a");
    assertThat(bench.out()).isEqualTo("a");
  }

  @Test
  void twoRunnersCannotShareALog() throws Exception {
    try (JobLog held =
        JobLog.open(log, LogMode.CREATE, new Terminator(Duration.ZERO), note -> {})) {
      bench.options.log(Files.createSymbolicLink(bench.file("link"), held.path()));
      assertThatThrownBy(() -> bench.run("printf", "a")).hasMessageContaining("another runner");
    }
  }

  private void chain(String halt) throws InterruptedException {
    bench.options.halt(halt);
    bench.run(
        Job.shell("a", "printf a"),
        Job.shell("b", "printf b; touch b.out").after("a").output(Path.of("b.out")),
        Job.shell("c", "printf c").after("b"));
  }
}
