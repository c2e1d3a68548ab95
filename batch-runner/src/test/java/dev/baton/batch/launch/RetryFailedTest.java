package dev.baton.batch.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.JobSource;
import dev.baton.batch.input.Format;
import dev.baton.batch.input.Grouping;
import dev.baton.batch.input.ListJobs;
import dev.baton.batch.input.Recipe;
import dev.baton.batch.input.Rows;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetryFailedTest {
  private Bench bench;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    bench = new Bench(folder);
    bench.options.log(bench.file("log")).keepOrder(true).logMode(LogMode.RESUME);
  }

  @Test
  void aJobRunsAgainInItsFolderAndThenCountsAsDone() throws Exception {
    bench.options.makesDirectories(true);
    Recipe recipe =
        new Recipe(
            "echo {#}; test -e fixed", List.of(), List.of(), bench.folder + "/{}", null, "{}");
    Supplier<JobSource> list =
        () -> new ListJobs(Rows.ofWords(List.of("a", "b"), Format.LINES), recipe, Grouping.SINGLE);
    assertThat(bench.runner().run(list.get()).failed()).isEqualTo(2);
    Files.createFile(bench.file("b/fixed"));
    assertThat(retry().exitStatus()).isOne();
    assertThat(bench.out()).isEqualTo("1\n2\n");
    retry();
    assertThat(bench.out()).isEqualTo("1\n");
    bench.options.logMode(LogMode.RESUME_FAILED);
    assertThat(bench.runner().run(list.get()).succeededBefore()).isOne();
  }

  @Test
  void aFailureThatWasCorrectedInTheListIsLeftOut() throws Exception {
    bench.run("echo {}; test {} = right", "wrong", "kept");
    bench.run("echo {}; test {} = right", "right", "kept");
    retry();
    assertThat(bench.out()).isEqualTo("kept\n");
    assertThat(bench.err()).contains("left out 1 failed job");
  }

  private BatchResult retry() throws InterruptedException {
    bench.options.logMode(LogMode.RETRY_FAILED);
    return bench.runner().run(() -> null);
  }
}
