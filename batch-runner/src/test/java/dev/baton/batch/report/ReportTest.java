package dev.baton.batch.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Evidence;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.journal.Runner;
import dev.baton.batch.process.Outcome;
import dev.baton.batch.process.Terminator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final long DAY = 86_400_000;

  @TempDir Path folder;

  @Test
  void utilisationLeavesOutThePauseBetweenRunsAndCountsASharedCpuOnce() {
    String page =
        render(
            List.of(
                attempt(1, 1, "a", 0, 1000, Outcome.SUCCESS),
                attempt(1, 2, "b", 500, 500, Outcome.SUCCESS),
                attempt(2, 3, "c", DAY, 1000, Outcome.of(7, 0))));
    assertThat(page)
        .contains(
            "<dd>2.0s</dd>", "Utilisation of 2 CPUs</dt><dd>50%", "host, node 1 <small>0% busy")
        .contains("<rect class=\"failed\" x=\"50.0%\" width=\"50.0%\"", "exit 7");
  }

  @Test
  void namesStayText() {
    assertThat(render(List.of(attempt(1, 1, "</title><script>{}\"", 0, 1, Outcome.of(1, 0)))))
        .contains("&lt;/title&gt;&lt;script&gt;{}&quot;")
        .doesNotContain("<script");
  }

  @Test
  void aLargeRunGivesAPageOfBoundedSizeThatStillShowsItsFailure() {
    String page =
        render(
            LongStream.range(0, 40_000)
                .mapToObj(i -> attempt(1, i, "j", i, 1, Outcome.of(i == 20_001 ? 1 : 0, 0)))
                .toList());
    assertThat(page.length()).isLessThan(3_000_000);
    assertThat(page.contains("<rect class=\"failed")).isTrue();
  }

  @Test
  void anEmptyRunHasAPage() {
    assertThat(render(List.of())).contains("No job has been started");
  }

  private static Attempt attempt(
      long run, long id, String name, long start, long millis, Outcome outcome) {
    return new Attempt(
        id, run, id, 0, name, "true", List.of(0), start, millis, outcome, 0, Evidence.NONE);
  }

  private String render(List<Attempt> attempts) {
    Path path = folder.resolve("log");
    try (JobLog log =
        JobLog.open(path, LogMode.CREATE, new Terminator(Duration.ZERO), note -> {})) {
      log.begin(new Runner(1, "host", 0, Map.of(0, List.of(0), 1, List.of(1)), ""));
      log.record(new Runner(2, "host", DAY, Map.of(0, List.of(0), 1, List.of(1)), ""));
      attempts.forEach(attempt -> log.record(attempt, JobLog.LOCAL));
    }
    return Report.render(path);
  }
}
