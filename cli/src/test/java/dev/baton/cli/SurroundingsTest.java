package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.template.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the caller has set up reaches the jobs, and does not break the runner. */
@Tag("external")
class SurroundingsTest {
  @TempDir Path folder;

  @Test
  void variablesLimitsAndDescriptorsReachTheJobs() throws Exception {
    String script =
        """
        export JAVA_TOOL_OPTIONS=-XX:+UseG1GC _JAVA_OPTIONS=-XX:+UseParallelGC JDK_JAVA_OPTIONS=-XX:+UseZGC LC_ALL=
        ulimit -v 2000000; ulimit -Sn 256; set -fu; export SHELLOPTS
        show='env | grep -Ev "^(BATON_(CPU|NODE|JOB|ENCL)|PARALLEL_|SHLVL|_=)" | sort; ulimit -Sn; ls /proc/self/fd'
        bash -o pipefail -c "$show" 7> /dev/null > plain
        for slots in 1 100; do
          baton run --no-thread-env -j $slots ::: "$show; echo $slots >&7" 7>> log | diff plain -
        done
        cat log; BATON_OPTS=-Xwrong baton run true ::: a 2> /dev/null; echo $?
        """;
    assertThat(run(script)).isEqualTo("1\n100\n255\n");
  }

  @Test
  void nonBlockingStreamsLoseNothing() throws Exception {
    String script =
        """
        unblocked() { perl -MFcntl -e 'fcntl($_, F_SETFL, O_NONBLOCK) for STDIN, STDOUT; exec @ARGV' "$@"; }
        { echo 1; await test -e done1; echo 2; } |
          unblocked baton run 'head -c 500000 /dev/zero; touch done{}' | { await test -e done1; dd bs=16 status=none; } | wc -c
        """;
    assertThat(run(script)).isEqualTo("1000000\n");
  }

  @Test
  void fileNamesAreBytesInAnyLocale() throws Exception {
    String script =
        """
        mkdir $'d\\351'; cd $'d\\351'; touch $'caf\\351' café
        find . -type f -print0 | baton run -0 --joblog log --needs {} --creates {}.1 'cp {} {}.1'
        # In the guise of another system, the launcher looks for no UTF-8 locale.
        cd ..; OSTYPE=other LC_ALL=C baton run --joblog é.log --creates {}.2 'cp {} {}.2' ::: */*.1
        LC_ALL=C ls -b . */
        """;
    assertThat(run(script))
        .isEqualTo(
            """
        .:
        d\\351
        \\303\\251.log
        \\303\\251.log.journal

        d\\351/:
        caf\\303\\251
        caf\\303\\251.1
        caf\\303\\251.1.2
        caf\\351
        caf\\351.1
        caf\\351.1.2
        log
        log.journal
        """);
  }

  @Test
  void aFilterThatKillsOnPinningLeavesJobsUnpinned() throws Exception {
    String script =
        """
        gcc -o filtered "$SHARED/faults/deny-resources.c"; ulimit -c unlimited
        ./filtered baton run -k --mem-policy bind echo ::: a b; echo "status $?"; ls
        """;
    assertThat(run(script))
        .matches("baton: jobs run without being pinned.*seccomp.*\na\nb\nstatus 0\nfiltered\n");
  }

  @Test
  void withoutLocksALogStillHasOneRunner() throws Exception {
    String script =
        """
        touch log log.journal
        lockless() {
          strace -f -qq --seccomp-bpf -o /dev/null -P "$PWD/log" -P "$PWD/log.journal" -e trace=fcntl \\
            -e inject=fcntl:error=ENOSYS baton run --joblog log --resume "$@"
        }
        lockless ::: 'touch runs; while [ -e runs ]; do sleep 0.02; done' &
        await test -e runs; lockless ::: true 2>&1 | grep -o 'another runner'; rm runs; wait $!; echo $? *
        """;
    assertThat(run(script)).isEqualTo("another runner\n0 log log.journal\n");
  }

  /** In a mount namespace of its own, the runner reads the test's figures for memory and load. */
  @Test
  void loadAndFreeMemoryHoldJobsBackAndTheYoungestGivesWay() throws Exception {
    String script =
        """
      available() { printf 'MemTotal: 9999999 kB\\nMemAvailable: %7d kB\\n' $1 1<> meminfo; }
      load() { printf '0 0 0 %02d/99 1\\n' $1 1<> loadavg; }
      available 9000; load 90
      job='echo {} >> starts; trap "touch ended.{}" TERM; until [ -e go ]; do sleep 0.02 || exit; done; echo {}'
      unshare -m sh -c 'mount --bind meminfo /proc/meminfo; mount --bind loadavg /proc/loadavg; exec "$@"' - \\
        baton run -k -j2 --memfree 8M --load 50 --joblog log "$job" ::: a b 2> err &
      await grep -qs counts log.journal; test -e starts || echo waits
      load 1; await eval '[[ $(sort starts 2> /dev/null | xargs) == "a b" ]]'
      available 1000; await grep -q 'memory is short' err; echo ended.*
      available 9000; await eval '(($(wc -l < starts) == 3))'; touch go; wait $!; echo "status $?"
      """;
    assertThat(run(script)).isEqualTo("waits\nended.b\na\nb\nstatus 0\n");
  }

  @Test
  void outsideLinuxMemoryStillCounts() throws Exception {
    String script =
        """
        BATON_OPTS=-Dos.name=FreeBSD baton run --memory 999T true ::: a
        """;
    assertThat(run(script)).contains("needs 999T of memory, but at most");
  }

  @Test
  void onWindowsOnlyShellJobsNeedBash() throws Exception {
    String command =
        "PATH= %s/bin/java -Dos.name=Windows -cp %s program.GraphUser"
            .formatted(
                Shell.word(System.getProperty("java.home")),
                Shell.word(System.getProperty("java.class.path")));
    assertThat(run(command))
        .isEqualTo("called\nshell jobs need bash; on Windows, run Baton inside WSL\n");
  }

  @Test
  void aBlockLargerThanTheHeapGoesThroughTmpdir() throws Exception {
    String script =
        """
        head -c 100M /dev/zero | BATON_OPTS=-Xmx24m baton run -k --tmpdir . --pipe --recend '' --block 60M wc -c; ls
        """;
    assertThat(run(script)).isEqualTo("62914560\n41943040\n");
  }

  private String run(String script) throws Exception {
    return Terminal.withLauncher(folder).run(script);
  }
}
