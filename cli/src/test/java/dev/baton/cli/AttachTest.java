package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Aims {@code baton dump} and {@code baton top} at processes that the tests start. */
class AttachTest {
  @TempDir Path folder;

  @Test
  void showsADeadlockedProgramThatWasNotPreparedForIt() throws Exception {
    String script =
        DiagnosisTest.JAVA
            + """
            -XX:-UsePerfData -Dbaton.schedulers.maths.weight=7 program.Squares >log 2>&1 & pid=$!
            await grep -qs forked log
            dump() { baton dump $pid >dump && grep -q 'WAIT CYCLE' dump; }
            await dump; cat dump
            baton top -d 10ms $pid >top 2>&1 & top=$!
            await grep -qs 'a?b' top
            kill $pid; wait $top; echo "status $?"; head -5 top; tail -1 top
            """;
    assertThat(new Terminal(folder).run(script))
        .containsPattern("main waits for task group @\\w+, run by maths-worker-1")
        .contains(
            "maths-worker-1 waits for the static initialiser of program.Squares$Table, run by main",
            "at program.Squares$Table.<clinit>",
            "status 0")
        .containsPattern("\nNAME +CORES +WEIGHT .*\nmaths +\\d/all +7 ")
        .contains("\n  default ", "\n  a?b ")
        .endsWith(" has ended\n");
  }

  @Test
  void sendsNoSignalToAProcessThatIsNoJvm() throws Exception {
    // Were it sent one, the shell would handle that first, as its number is lower.
    String script =
        """
        bash -c 'trap "echo quit" QUIT; trap "exit" TERM; : >ready; while :; do sleep 0.02; done' & pid=$!
        await test -e ready
        baton dump $pid; echo "status $?"
        kill $pid; wait $pid
        """;
    assertThat(new Terminal(folder).run("set -m\n" + script))
        .contains("is not a JVM", "status 255")
        .doesNotContain("quit\n");
  }
}
