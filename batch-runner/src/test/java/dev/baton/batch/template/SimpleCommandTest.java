package dev.baton.batch.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimpleCommandTest {
  @TempDir Path folder;

  @Test
  void plainAndQuotedWordsAreRead() {
    assertThat(SimpleCommand.words(" gzip  --level=1 " + Shell.word("it's $a\n") + " ''"))
        .containsExactly("gzip", "--level=1", "it's $a\n", "");
  }

  @Test
  void whatBashWouldInterpretIsLeftToIt() throws Exception {
    assertThat(
            List.of(
                "a=b c",
                "a *",
                "a ~",
                "a $b",
                "a #b",
                "a {b,c}",
                "a; b",
                "a\nb",
                "a 'b",
                "a \"b\"",
                "%1",
                "echo -n a",
                "echo 'a\\n'",
                ""))
        .allMatch(command -> SimpleCommand.words(command).isEmpty());
    assertThat(run("compgen -bk").lines().filter(word -> !SimpleCommand.words(word).isEmpty()))
        .containsOnly("echo", "true", "false");
  }

  @Test
  void aJobCannotTellThatBashWasLeftOut() throws Exception {
    Path script = Files.writeString(folder.resolve("script"), "echo no interpreter line");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    assertThat(run(Shell.word(script.toString()))).isEqualTo("no interpreter line\n");
    for (String command :
        List.of("printenv _ PWD OMP_NUM_THREADS", "ls --no-such-option", "no-such-program")) {
      assertThat(run(command)).isEqualTo(run(command + " # with bash"));
    }
  }

  private String run(String command) throws InterruptedException {
    Bench bench = new Bench(folder);
    Iterator<Job> jobs = List.of(Job.verbatim("job", command).build()).iterator();
    bench.runner().run(() -> jobs.hasNext() ? jobs.next() : null);
    return bench.out() + bench.err();
  }
}
