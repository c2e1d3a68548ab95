package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What only a whole process can show: signals, stdin, heap limits and locks. */
@EnabledOnOs(OS.LINUX)
class ProcessTest {
  private Terminal terminal;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    terminal = new Terminal(folder);
  }

  @Test
  void jobsStartBeforeStdinEndsAndDoNotReadIt() throws Exception {
    String script =
        """
        { echo a; await test -e a; echo b; } | baton run -k 'cat; touch {}; echo {}; exit 1' 2> err
        echo "status $?"
        """;
    assertThat(terminal.run(script)).isEqualTo("a\nb\nstatus 2\n");
  }

  @Test
  void termEndsTheJobsAndLeavesThemUnfinished() throws Exception {
    String script =
        """
        job='test -e pid || { trap "touch cleaned" EXIT; sleep 99 & echo $! > p; mv p pid; wait; }; echo {}'
        baton run --joblog log "$job" ::: a & runner=$!
        await test -e pid; kill $runner; wait $runner; echo "status $?"
        alive "$(cat pid)" || ls cleaned
        baton run --joblog log --resume "$job" ::: a
        """;
    assertThat(terminal.run(script)).isEqualTo("status 143\ncleaned\na\n");
  }

  @Test
  void jobsThatOutliveAKilledRunnerAreEndedBeforeTheyRunAgain() throws Exception {
    String script =
        """
        export -f alive
        cat > jobs <<'END'
        echo once >> count
        if test -e 1; then ! alive $(cat 1); else echo $$ > p; mv p 1; exec env -i sleep 99; fi
        if test -e 2; then ! alive $(cat 2); else (setsid sleep 99 & echo $! > q; mv q 2); sleep 99; fi
        END
        baton run -j3 --joblog log -a jobs & runner=$!
        await test -e 1 -a -e 2; await grep -q once log
        baton run --joblog log --resume -a jobs
        cp log copy; cp log.journal copy.journal; baton run --joblog copy --resume -a jobs
        for process in $(grep -ls "^PPid:.$runner$" /proc/[0-9]*/status); do
          grep -qsa baton-sentinel "${process%/*}/cmdline" && kill -9 "${process//[^0-9]/}"
        done
        disown; kill -9 $runner; await eval "! kill -0 $runner 2>/dev/null"
        baton run --joblog log --resume -a jobs; echo "status $?"; cat count
        """;
    assertThat(terminal.run(script))
        .isEqualTo(
            """
            baton: another runner is using log
            baton: copy is a copy of a log whose runner is still at work
            baton: ended the jobs that outlived an earlier runner
            status 0
            once
            """);
  }

  @Test
  void aKilledRunnerTakesItsJobsWithIt() throws Exception {
    String script =
        """
        baton run -j3 --grace 0.3 ::: true 'sleep 99 & echo $! > p; mv p 1; wait' \\
          'trap "" TERM; echo $$ > q; mv q 2; sleep 99' & runner=$!
        await test -e 1 -a -e 2; disown; kill -9 $runner
        await eval "! alive $(cat 1) && ! alive $(cat 2)"; echo ended
        """;
    assertThat(terminal.run(script)).isEqualTo("ended\n");
  }

  @Test
  void withoutNativeAccessCtrlCLeavesJobsUnfinished() throws Exception {
    String script =
        """
        export BATON_OPTS='-Djna.nosys=true -Djna.noclasspath=true'
        cat > jobs <<'END'
        test -e 1 || { touch 1; while :; do sleep 0.1; done; }; echo plain
        test -e 2 || { trap 'exit 1' INT; touch 2; while :; do sleep 0.1; done; }; echo trapped
        END
        set -m; baton run -j2 --joblog log -a jobs 2> /dev/null & runner=$!; set +m
        await test -e 1 -a -e 2; kill -INT -$runner; wait $runner; echo "status $?"
        baton run -k --joblog log --resume -a jobs 2> /dev/null
        """;
    assertThat(terminal.run(script)).isEqualTo("status 130\nplain\ntrapped\n");
  }

  @Test
  void aLogKnowsWhichFolderItsJobsRanIn() throws Exception {
    String script =
        """
        mkdir -p project/a project/b
        go() { (cd $1; baton run --joblog ../log --resume 'basename $PWD; :' ::: x); }
        go project/a; go project/b; mv project moved; go moved/a; go moved/b
        """;
    assertThat(terminal.run(script)).isEqualTo("a\nb\n");
  }

  @Test
  void aListsFilesOrderItsJobsAndMustNotCollide() throws Exception {
    String script =
        """
        echo text > a; printf 'b c\\na b\\n' > pairs
        baton run -C ' ' --needs {1} --creates {2} 'cp {1} {2}' < pairs; cat c
        baton run --creates same 'touch same #' ::: 1 2; test -e same || echo untouched
        """;
    assertThat(terminal.run(script))
        .isEqualTo(
            "text\nbaton: job 2 has the output same, and so has job 1; give each job its own\nuntouched\n");
  }

  @Test
  void aSlipOfTheNameCostsNoFile() throws Exception {
    String script =
        """
        echo true > jobs; baton run --joblog log -a jobs; cat jobs log log.journal > before
        baton run --joblog jobs --overwrite ::: true
        baton run --joblog ./log --overwrite -a log true
        baton run --joblog +log true < log
        baton report log -o log.journal
        cat jobs log log.journal | cmp before; echo *
        """;
    assertThat(terminal.run(script))
        .isEqualTo(
            """
            baton: jobs exists and is not a job log; name another file
            baton: ./log cannot be both the input and the job log
            baton: log cannot be both the input and the job log
            baton: log.journal exists and is not a report; name another file with -o
            before jobs log log.journal
            """);
  }

  @Test
  void outputLargerThanTheHeapGoesThroughTmpdir() throws Exception {
    String script =
        """
        export BATON_OPTS=-Xmx32m
        mkdir tmp; TMPDIR=tmp baton run -k 'head -c {} /dev/zero' ::: 50000000 50000000 | wc -c; ls tmp
        TMPDIR=missing baton run --joblog log 'head -c {} /dev/zero' ::: 9000000 >/dev/null; echo "status $?"
        wc -l < log
        """;
    assertThat(terminal.run(script))
        .isEqualTo(
            """
            100000000
            baton: cannot hold a job's output in missing (see TMPDIR): no such file or folder
            status 255
            1
            """);
  }

  @Test
  void withoutNativeAccessItSaysSoOnceAndCarriesOn() throws Exception {
    String script =
        """
        BATON_OPTS='-Djna.nosys=true -Djna.noclasspath=true' baton run -k 'echo {}; exit {}' ::: 0 1 2 2> err
        echo "status $?"; cat err
        """;
    assertThat(terminal.run(script))
        .matches(
            "0\n1\n2\nstatus 2\nbaton: jobs run without being pinned.*\n(baton: job . failed.*\n){2}");
  }
}
