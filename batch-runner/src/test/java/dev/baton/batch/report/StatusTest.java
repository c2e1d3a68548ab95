package dev.baton.batch.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.process.Usage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StatusTest {
  private Bench bench;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    bench = new Bench(folder);
    bench.options.log(bench.file("log")).logMode(LogMode.RESUME).slots(1);
  }

  @Test
  void followsARunToItsEndAndThroughAResume() throws Exception {
    Job.Builder[] jobs = {
      Job.shell("good", "true"),
      Job.shell("bad", "seq 5000 >&2; printf '<b>\\033last\\n' >&2; exit 3"),
      Job.shell("slow", "touch started; " + Bench.awaitFile("go")),
      Job.shell("later", "true")
    };
    FutureTask<BatchResult> run = new FutureTask<>(() -> bench.run(jobs));
    new Thread(run).start();
    try {
      Bench.awaitThat(() -> Files.exists(bench.file("started")));
      assertThat(status(false))
          .contains(
              "log: running\n4 jobs: 1 done, 1 running, 1 failed, 1 waiting\nabout ", "): slow\n")
          .contains("job 2 (exit 3): bad", "| 5000\n    | <b>\\x1blast")
          .doesNotContain("| 4900");
      assertThat(status(true)).contains("| 4900").doesNotContain("| 3000");
      assertThat(Report.render(bench.file("log")))
          .contains("</i>running", "5000\n&lt;b&gt;\\x1blast");
    } finally {
      Files.createFile(bench.file("go"));
      run.get();
    }
    String end = "log: finished\n4 jobs: 3 done, 0 running, 1 failed, 0 waiting\n\n";
    assertThat(status(false)).contains(end);
    bench.run(jobs);
    assertThat(status(false)).contains(end, "| 5000");
    jobs[1] = Job.shell("bad", "true");
    bench.run(jobs);
    assertThat(status(false))
        .contains("4 jobs: 4 done, 0 running, 0 failed")
        .doesNotContain("Failed");
  }

  @Test
  void aPipelineThatHeadCutOffIsExplained() throws Exception {
    bench.run(Job.shell("a", "yes | head -n 1"), Job.shell("b", "true").after("a"));
    assertThat(bench.err()).contains("job 1 failed (exit 141: SIGPIPE", "--no-pipefail");
    assertThat(status(false)).contains("1 failed, 1 skipped, 0 waiting", "SIGPIPE");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aQuickJobIsNotGivenTheRunnersMemory() throws Exception {
    bench.run(Job.shell("a", "for i in {1..20000}; do :; done"));
    LatestRun run = new LatestRun();
    Journal.read(bench.file("log.journal"), run);
    Usage usage = run.attempts().get(0).evidence().usage();
    assertThat(usage.cpuMillis()).isPositive();
    assertThat(usage.peakIsBound() || usage.peakBytes() < 20 << 20).as("%s", usage).isTrue();
    assertThat(status(false)).contains("Peak memory", usage.describePeak());
  }

  private String status(boolean whole) {
    return String.join("\n", Status.render(bench.file("log"), whole)) + "\n";
  }
}
