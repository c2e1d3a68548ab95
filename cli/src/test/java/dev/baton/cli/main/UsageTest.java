package dev.baton.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  private final StringWriter printed = new StringWriter();

  @Test
  void everyCommandHasHelpWithAnExample() {
    for (String command : Main.commandLine().getSubcommands().keySet()) {
      printed.getBuffer().setLength(0);
      assertThat(baton(command + " --help")).isZero();
      assertThat(printed.toString()).as(command).contains("Example");
    }
  }

  @Test
  void completionKnowsOptionsAndTheirValues() {
    baton("completion");
    assertThat(printed.toString()).contains("--resume-failed", "interleave");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          topolgy                           | Did you mean
          dump 0                            | there is no process 0
          top -n 0 0                        | --iterations must be at least 1
          run --resum true ::: a            | --resume
          run --resume true ::: a           | need --joblog
          run -j many true ::: a            | -j takes
          run -j 99999 true ::: a           | at most 4096
          run --cpus 0 true ::: a           | --cpus must be at least 1
          run --cpus 99999 true ::: a       | needs 99999 CPUs
          run --memory 4000 true ::: a      | not a size
          run --timeout 200% true ::: a     | not a time
          run --retries 0 true ::: a        | retries must be at least 1
          run --halt now true ::: a         | not a halt rule
          run --header 1 true ::: a         | takes a colon
          run -a missing.txt                | cannot read missing.txt: no such file
          run --plan p.toml true            | give --plan alone
          run --root / true ::: a           | needs --dry-run
          run --sbatch=-t5 true ::: a       | needs --slurm
          run --joblog - true ::: a         | regular file
          run --joblog + true ::: a         | needs a file's name
          run --results  true ::: a         | needs a folder's name
          run --halt now,fail=200% ::: true | would never halt
          run --sshlogin host true ::: a    | GNU parallel's --sshlogin is not supported
          run --shuf true ::: a             | GNU parallel's --shuf is not supported
          run -kS host true ::: a           | GNU parallel's -S is not supported
          run --trim=lr true ::: a          | GNU parallel's --trim is not supported
          run --keeporder true ::: a        | write --keep-order
          run -n -1 true ::: a              | -n must be at least 0
          run -X true {1} ::: a ::: b       | only the first
          run --block 1M true ::: a         | need --pipe
          run --pipe true ::: a             | has no values
          run --pipe --block 0 true         | --block must be at least 1
          run --pipe --slurm 2 true         | cannot go with --slurm
          run --pipepart true               | needs a regular file
          run --retry-failed                | need --joblog
          run --retry-failed --joblog none  | there is none
          run --memfree 9999T true ::: a    | would wait for ever
          run --load 0 true ::: a           | --load takes
          run --nice 20 true ::: a          | --nice takes
          run --tmpdir missing true ::: a   | --tmpdir needs
          status missing.log                | is not a job log
          run --only a true ::: a           | a list has none
          report missing.log                | is not a job log
          """)
  void mistakesAreNamed(String arguments, String message) {
    assertThat(baton(arguments)).isEqualTo(255);
    assertThat(printed.toString()).contains(message).doesNotContain("Exception");
    if (message.contains("not supported")) {
      assertThat(printed.toString()).doesNotContain("Possible solutions");
    }
  }

  private int baton(String arguments) {
    PrintWriter writer = new PrintWriter(printed, true);
    return Main.commandLine().setOut(writer).setErr(writer).execute(arguments.split(" ", -1));
  }
}
