package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several runners on one host, each on the same two CPUs. */
@Tag("external")
class SharingTest {
  /** A job notes its CPUs in the file that it is named after, and runs until that is deleted. */
  private static final String SET_UP =
      """
      job='grep Cpus_allowed_list /proc/self/status | cut -f2 > .{}; mv .{} {}; while [ -e {} ]; do sleep 0.02; done'
      taskset -pc 0,1 $$ > /dev/null
      """;

  @TempDir Path folder;

  @Test
  void runnersTakeDifferentCpusAndAKilledOneFreesItsOwn() throws Exception {
    String script =
        """
        baton run "$job" ::: a & first=$!
        await test -e a; baton run "$job" ::: b c &
        await test -e b; sort a b; test -e c || echo waits
        disown $first; kill -9 $first; await test -e c; cmp a c; rm a b c; wait
        """;
    assertThat(run(script)).isEqualTo("0\n1\nwaits\n");
  }

  @Test
  void aSecondRunnerAlwaysHasOneJobAndGetsItsShareAsTheFirstsJobsEnd() throws Exception {
    String script =
        """
        baton run "$job" ::: a1 a2 a3 &
        await test -e a1 -a -e a2; baton run "$job" ::: b{1..999} & second=$!
        await test -e b1; cat b1; cpu=$(cat a1); rm a1
        for ((n = 1; ; n++)); do await test -e b$n; grep -cx $cpu b$n > found && break; rm b$n; done
        cat found; test -e a3 || echo waits
        rm a2; await test -e a3; rm a3; kill $second; wait
        """;
    assertThat(run(script)).isEqualTo("0-1\n1\nwaits\n");
  }

  @Test
  void memoryIsPromisedOnceAndARunnerInsideAJobDoesNotWaitForIt() throws Exception {
    String script =
        """
        export most=$(awk '/MemTotal/ { print int($2 * 0.6) "K" }' /proc/meminfo)
        baton run --memory $most "baton run --memory $most 'echo {{%}}' ::: 1 2 > inner; $job" ::: a &
        await test -e a; baton run --memory $most echo ::: second 2> err &
        await grep -qs 'waiting for memory' err; cat inner; rm a; wait
        """;
    assertThat(run(script)).isEqualTo("1\n1\nsecond\n");
  }

  @Test
  void withoutPinningJobsKeepEveryCpuAndAnInnerRunnerItsShare() throws Exception {
    String script =
        """
        baton run --no-pin ::: "grep Cpus_allowed_list /proc/self/status | cut -f2; baton run 'echo {%}' ::: 1 2"
        """;
    assertThat(run(script)).isEqualTo("0-1\n1\n1\n");
  }

  private String run(String script) throws Exception {
    return Terminal.withLauncher(folder).run(SET_UP + script);
  }
}
