package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs a Slurm cluster of its own, with two CPUs; see .ci/batch. */
@Tag("external")
class SlurmTest {
  private Terminal terminal;

  @BeforeEach
  void setUp(@TempDir Path folder) throws Exception {
    terminal = Terminal.withLauncher(folder);
  }

  @Test
  void aPlanRunsInStagesAndResumes() throws Exception {
    String script =
        """
        printf 'id\\na\\nb\\n' > t.csv
        cat > plan.toml <<'END'
        [jobs.index]
        command = "echo $SLURM_CPUS_PER_TASK $(nproc) $SLURM_MEM_PER_NODE $SLURM_JOB_NUM_NODES $SEEN"
        cpus = 2
        memory = "100M"
        [jobs.first]
        table = "t.csv"
        after = ["index"]
        command = "echo $SLURM_JOB_ID > {id}"
        [jobs.second]
        table = "t.csv"
        after = ["first"]
        command = "[ {id} = a -o -e fixed ] && grep -cx $SLURM_JOB_ID {id}"
        [jobs.merge]
        after = ["second"]
        command = "sort -u a b | wc -l"
        END
        baton run --plan plan.toml --slurm 2 --sbatch='--time 5 --export=ALL,SEEN=yes' --joblog log --tag
        echo "status $?"; sed -i 's/ && grep -cx.*"/"/' plan.toml; touch fixed
        baton run --plan plan.toml --joblog log --resume-failed --tag; ls -d log*
        """;
    assertThat(terminal.run(script))
        .isEqualTo(
            """
            index\t2 2 356 1 yes
            second[a]\t1
            baton: job 5 failed (exit 1): second[b]
            baton: skipped merge because second[b] failed
            status 1
            merge\t2
            log
            log.journal
            """);
  }

  @Test
  void anArrayThatOutlivesItsRunnerIsRejoined() throws Exception {
    String script =
        """
        job='echo {} >> runs; until [ -e go ]; do sleep 0.1; done; echo {}'
        export JAVA_TOOL_OPTIONS=-XX:+UseG1GC
        baton run --slurm 2 --joblog log "$job" ::: a b c & runner=$!
        await test -e runs; disown; kill -9 $runner; await eval "! kill -0 $runner 2>/dev/null"
        baton run --slurm 2 --joblog log --resume "$job" ::: a b c 2> err &
        await grep -qs rejoining err; touch go; wait $!; echo "status $?"; sort runs | xargs; wc -l < log
        """;
    assertThat(terminal.run(script)).isEqualTo("a\nb\nc\nstatus 0\na b c\n4\n");
  }

  @Test
  void statusFollowsStepsWithTheirOwnOptionsAndFiles() throws Exception {
    String script =
        """
        greet() { echo hello; }; export -f greet; echo 1 > in
        cat > plan.toml <<'END'
        [jobs.first]
        command = "greet >> d/a; touch started; until [ -e go ]; do sleep 0.1; done"
        inputs = ["in"]
        outputs = ["d/a"]
        [jobs.second]
        command = "cat d/a; squeue -h -j $SLURM_JOB_ID -o %l"
        inputs = ["d/a"]
        sbatch = "--time=7"
        END
        run() { baton run --plan plan.toml --sbatch=--time=5 --slurm 1 --joblog log --resume "$@"; }
        run & await test -e started
        await eval 'baton status log > seen; grep -q "pending (Dependency)" seen'; head -n 2 seen
        baton report log 2> /dev/null; grep -c '</i>running' log.html
        touch go; wait; touch in; run --dry-run; baton status log | head -n 2
        echo 2 > in; run --only first; cat d/a
        """;
    assertThat(terminal.run(script))
        .isEqualTo(
            """
            log: on Slurm
            2 jobs: 0 done, 1 running, 0 failed, 1 waiting
            1
            hello
            7:00
            log: finished
            2 jobs: 2 done, 0 running, 0 failed, 0 waiting
            hello
            """);
  }

  @Test
  void aSignalCancelsTheArray() throws Exception {
    String script =
        """
        baton run --slurm 3 --joblog log 'touch started; sleep 99; :' ::: a b c 2>/dev/null & runner=$!
        await test -e started; kill $runner; wait $runner; echo "status $?"; squeue -h; wc -l < log
        """;
    assertThat(terminal.run(script)).isEqualTo("status 143\n1\n");
  }

  @Test
  void aJobCutOffByTheTimeLimitIsUnfinishedEvenIfItExitsCleanly() throws Exception {
    String script =
        """
        job='[ -e id ] || { trap "exit 0" TERM; echo $SLURM_JOB_ID > i; mv i id; sleep 99 & wait; }; echo {}'
        baton run --slurm 1 --joblog log "$job" ::: a 2> err & runner=$!
        await test -e id; scontrol update "JobId=$(cat id)" EndTime=now+1
        wait $runner; echo "status $?"; grep -o 'TIME LIMIT' err
        baton run --joblog log --resume "$job" ::: a
        """;
    assertThat(terminal.run(script)).isEqualTo("status 1\nTIME LIMIT\na\n");
  }

  @Test
  void aHaltRuleCountsOverAllShards() throws Exception {
    String script =
        """
        baton run --slurm 2 --halt now,fail=2 ::: 'exit 3' 'exit 4' 'sleep 99' 'sleep 99' 2>/dev/null
        echo "status $?"; squeue -h
        """;
    assertThat(terminal.run(script)).isEqualTo("status 2\n");
  }

  /** The stand-ins put the array on another cluster, and know of it only if that is named. */
  @Test
  void anArrayIsPolledByItsIdOnItsOwnCluster() throws Exception {
    String script =
        """
      mkdir fake; printf '#!/bin/sh\\necho "7;far"' > fake/sbatch
      printf '#!/bin/sh\\necho "$*" >> asked; [ $(wc -l < asked) != 1 ] || echo "7_0|PENDING|None"' > fake/squeue
      chmod +x fake/*; PATH=$PWD/fake:$PATH baton run --slurm 1 true ::: a 2> /dev/null
      grep -c clusters=far asked; grep -vc jobs=7 asked
      """;
    assertThat(terminal.run(script)).isEqualTo("3\n1\n");
  }

  @Test
  void aRefusalLeavesNothingBehind() throws Exception {
    assertThat(
            terminal.run("baton run --slurm 2 --sbatch=-pnone true ::: a; echo \"status $?\"; ls"))
        .contains("sbatch failed", "artition")
        .endsWith("status 255\n");
  }
}
