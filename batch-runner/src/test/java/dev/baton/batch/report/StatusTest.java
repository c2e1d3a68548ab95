package dev.baton.batch.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.process.Usage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
  void aFailureStaysInViewWhenOnlyOtherJobsRun() throws Exception {
    Job.Builder[] jobs = {
      Job.shell("bad", "exit 3").output(Path.of("x")),
      Job.shell("good", "true"),
      Job.shell("other", "true")
    };
    bench.run(jobs);
    bench.options.only(List.of("good"));
    assertThat(bench.run(jobs).exitStatus()).isZero();
    assertThat(status(false))
        .contains("finished\n2 jobs: 1 done, 0 running, 1 failed, 0 waiting", "(exit 3): bad");
  }

  @Test
  void aDryRunTellsOfAFailureThatWouldStand() throws Exception {
    List<Job> jobs =
        List.of(Job.shell("a", "false").build(), Job.shell("b", "true").after("a").build());
    bench.runner().run(JobGraph.of(bench.folder, jobs));
    assertThat(bench.err()).doesNotContain("earlier run");
    bench.runner().dryRun(JobGraph.of(bench.folder, jobs), null);
    assertThat(bench.err())
        .contains("skipped b because a failed", "1 job failed in an earlier run");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aJobsUsageOutlastsARunThatMissedItsInput() throws Exception {
    Job.Builder job = Job.shell("step", "true").input(Path.of("in"));
    Files.writeString(bench.file("in"), "1");
    bench.run(job);
    Files.delete(bench.file("in"));
    bench.run(job);
    assertThat(status(false)).contains("1 failed", "does not exist");
    Files.writeString(bench.file("in"), "1");
    bench.run(job);
    assertThat(status(false)).contains("1 done", "Peak memory");
  }

  @Test
  void theReportForgetsAMissingInputOnceItIsBack() throws Exception {
    Job.Builder job = Job.shell("step", "true").input(Path.of("in"));
    Files.writeString(bench.file("in"), "1");
    bench.run(job);
    Files.delete(bench.file("in"));
    bench.run(job);
    assertThat(Report.render(bench.file("log")))
        .contains("Succeeded</dt><dd>0<", "Failed</dt><dd>1<");
    Files.writeString(bench.file("in"), "1");
    bench.run(job);
    assertThat(Report.render(bench.file("log")))
        .contains("Succeeded</dt><dd>1<", "Failed</dt><dd>0<");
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
