package dev.baton.batch;

import static dev.baton.batch.Bench.awaitFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.spec.Halt;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchRunnerTest {
  private Bench bench;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    bench = new Bench(folder);
  }

  @Test
  void theExitStatusCountsFailures() throws Exception {
    assertThat(bench.run("exit", "0", "0").exitStatus()).isZero();
    assertThat(bench.run("exit", "0", "7", "9").exitStatus()).isEqualTo(2);
    assertThat(bench.run("exit", Collections.nCopies(120, "1").toArray(String[]::new)).exitStatus())
        .isEqualTo(101);
  }

  @Test
  void aDeadFirstStageFailsThePipeline() throws Exception {
    assertThat(bench.run("{} | cat", "false").failed()).isOne();
    bench.options.pipefail(false);
    assertThat(bench.run("{} | cat", "false").failed()).isZero();
  }

  @Test
  void anEarlierLineFailsTheJob() throws Exception {
    assertThat(bench.run(Job.shell("a", "false # why\necho late")).failed()).isOne();
    assertThat(bench.out()).isEmpty();
    assertThat(bench.run(Job.shell("a", "set +e\nfalse\ntrue")).failed()).isZero();
    assertThat(bench.run("false; echo {} \\\n b\n", "a\nvalue").failed()).isZero();
  }

  @Test
  void retriesCountAllAttemptsAndOnlyTheLastPrints() throws Exception {
    bench.options.attempts(3).keepOrder(true);
    BatchResult result =
        bench.run("echo >> {}; n=$(grep -c '' {}); echo $n; [ $n = {} ]", "2", "9");
    assertThat(bench.out()).isEqualTo("2\n3\n");
    assertThat(List.of(result.succeeded(), result.failed())).containsExactly(1L, 1L);
  }

  @ParameterizedTest
  @CsvSource({
    "'now,fail=1', 3, 3",
    "'soon,fail=2', 305, 2",
    "'now,fail=50%', 3057, 50",
    "'now,success=1', 30, 0",
    "'soon,done=2', 30, 1",
    "'now,fail=9', 305709, 4"
  })
  void halts(String rule, String printed, int status) throws Exception {
    bench.options.slots(1).halt(rule);
    assertThat(Halt.parse(Halt.parse(rule).toString())).isEqualTo(Halt.parse(rule));
    assertThat(bench.run("printf {}; exit {}", "3", "0", "5", "7", "0", "9").exitStatus())
        .isEqualTo(status);
    assertThat(bench.out()).isEqualTo(printed);
  }

  @Test
  void haltNowEndsRunningJobs() throws Exception {
    bench.options.slots(4).halt("now,fail=1");
    BatchResult result =
        bench.run("eval {}", "echo $$ > p; mv p pid; sleep 99", awaitFile("pid") + "exit 4");
    assertThat(List.of(result.failed(), result.unfinished())).containsExactly(1L, 1L);
    assertThat(bench.isAlive("pid")).isFalse();
  }

  @Test
  void moreSlotsThanCpusAreHonoured() throws Exception {
    int count = ResourceManager.shared().budget().count() + 3;
    bench.options.slots(count);
    String barrier = "touch {%}; until set -- *; [ $# = {} ]; do sleep 0.01; done";
    assertThat(
            bench
                .run(barrier, Collections.nCopies(count, "" + count).toArray(String[]::new))
                .succeeded())
        .isEqualTo(count);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void eachJobRunsOnCpusOfItsOwn() throws Exception {
    String script =
        "mkdir $BATON_CPU_LIST && grep -qx \"Cpus_allowed_list:.$BATON_CPU_LIST\" /proc/self/status"
            + " && rmdir $BATON_CPU_LIST # {}";
    assertThat(bench.run(script, Collections.nCopies(20, "x").toArray(String[]::new)).succeeded())
        .isEqualTo(20);
  }

  @Test
  void threadCountsAreSetShownAndCanBeOverridden() throws Exception {
    String print = "echo ${GOMAXPROCS-none} ${OMP_NUM_THREADS-none} ${MKL_NUM_THREADS-none}";
    bench.run(Job.shell("a", print));
    assertThat(bench.out()).isEqualTo("1 1 1\n");
    bench.run(Job.shell("a", print).environment("OMP_NUM_THREADS", "7"));
    assertThat(bench.out()).isEqualTo("1 7 none\n");
    bench
        .runner()
        .dryRun(
            JobGraph.of(Job.shell("a", "run -t {cpus} -n {node}").cpus(3).node(1).build()),
            Topology.uniform(2, 4));
    assertThat(bench.out())
        .isEqualTo(
            "# job 1 a: cpus 4-6, node 1, memory preferred 1, OMP_NUM_THREADS=3; runs because it has not run here before\nrun -t 3 -n 1\n");
    bench.options.threadVariables(false);
    bench.run(Job.shell("a", print));
    assertThat(bench.out()).isEqualTo("none none none\n");
  }

  @Test
  void dependantsOfAFailureAreSkippedAndListed() throws Exception {
    bench.options.keepOrder(true);
    BatchResult result =
        bench.run(
            Job.shell("c", "echo c").after("b", "other"),
            Job.shell("b", "echo b").after("a"),
            Job.shell("a", "true").output(Path.of("promised")),
            Job.shell("other", "echo other"));
    assertThat(result.skipped()).containsExactly("b", "c");
    assertThat(bench.out()).isEqualTo("other\n");
    assertThat(bench.err())
        .contains("did not create its output promised", "skipped c because a failed");
  }

  @Test
  void aCommandThatCannotStartFailsAlone() throws Exception {
    BatchResult result =
        bench.run(
            Job.verbatim("long", ": " + "x".repeat(4 << 20)),
            Job.shell("next", "true"),
            Job.shell("lost", "echo no").directory(Path.of("missing")));
    assertThat(List.of(result.succeeded(), result.failed())).containsExactly(1L, 2L);
    assertThat(bench.out()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aStopEndsTheWholeTreeWithTermAndThenKill() throws Exception {
    bench.options.grace(Duration.ofSeconds(1));
    String script =
        """
        sleep 99 & echo $! > child
        (setsid sleep 99 & echo $! > daemon)
        env -i setsid sleep 99 & echo $! > unmarked
        trap '' TERM; sleep 99 & echo $! > stubborn
        trap 'echo cleaned >&2; exit' TERM
        echo half; : > ready; wait
        """;
    FutureTask<BatchResult> run = new FutureTask<>(() -> bench.run(Job.verbatim("tree", script)));
    Thread runner = new Thread(run);
    runner.start();
    Bench.awaitThat(() -> Files.exists(bench.file("ready")));
    runner.interrupt();
    assertThatThrownBy(run::get).hasCauseInstanceOf(InterruptedException.class);
    assertThat(bench.err()).contains("cleaned");
    assertThat(bench.out()).isEmpty();
    for (String process : List.of("child", "daemon", "unmarked", "stubborn")) {
      assertThat(bench.isAlive(process)).as(process).isFalse();
    }
  }

  @Test
  void aTimeoutFailsTheJobEvenIfItHasClosedItsOutput() throws Exception {
    BatchResult result =
        bench.run(
            Job.shell("slow", "exec sleep 99 >/dev/null 2>&1")
                .timeout(Duration.ofMillis(50))
                .attempts(2));
    assertThat(result.failures())
        .singleElement()
        .satisfies(failure -> assertThat(failure.exitValue()).isEqualTo(-1));
    assertThat(bench.err()).contains("timed out after 50ms");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aDaemonThatKeepsThePipesDoesNotHangTheRun() throws Exception {
    bench.run(Job.shell("a", "setsid sleep 99 & echo $! > pid; echo started"));
    assertThat(bench.out()).isEqualTo("started\n");
    assertThat(bench.isAlive("pid")).isTrue();
    ProcessHandle.of(Long.parseLong(Files.readString(bench.file("pid")).strip()))
        .ifPresent(ProcessHandle::destroy);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void jobsInheritNoFilesAndNoBlockedSignals() throws Exception {
    bench.options.log(bench.file("log"));
    bench.run(
        Job.shell("a", "ls /proc/$$/fd; grep SigBlk /proc/self/status; readlink /proc/self/fd/0"));
    assertThat(bench.out()).isEqualTo("0\n1\n2\nSigBlk:\t0000000000000000\n/dev/null\n");
  }
}
