package dev.baton.batch.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import dev.baton.batch.spec.Graph;
import dev.baton.batch.spec.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
  private static final String PIPELINE =
      """
      [jobs.merge]
      command = '''
      cat *.b'''
      after = "second"

      [jobs.index]
      command = "true"

      [jobs.first]
      table = "samples.csv"
      command = "echo $WHO > {id}.a"
      after = ["index"]
      cpus = "{threads}"
      memory = "1.5M"
      node = 0
      retries = 3
      timeout = "1m30s"
      env = { WHO = "{id} on {cpus}" }
      directory = "."
      outputs = ["{id}.a"]

      [jobs.second]
      table = "./samples.csv"
      command = "cp {id}.a {id}.b"
      after = ["first"]
      """;

  @TempDir Path folder;

  @Test
  void expandsOverATable() throws Exception {
    Graph graph = Graph.of(read(PIPELINE));
    assertThat(graph.specs())
        .map(job -> job.name() + job.after())
        .containsExactly(
            "merge[second[x], second[y z]]",
            "index[]",
            "first[x][index]",
            "first[y z][index]",
            "second[x][first[x]]",
            "second[y z][first[y z]]");
    JobSpec job = graph.specs().get(3);
    assertThat(List.of(job.cpus(), job.node(), job.attempts())).containsExactly(1, 0, 3);
    assertThat(job.memory()).isEqualTo(1536 << 10);
    assertThat(job.timeout()).isEqualTo(Duration.ofSeconds(90));
    assertThat(job.outputs()).containsExactly(Path.of("y z.a"));

    Bench bench = new Bench(folder);
    assertThat(bench.runner().run(graph).succeeded()).isEqualTo(6);
    assertThat(bench.out()).isEqualTo("x on 1\ny z on 1\n");
  }

  @Test
  void aPlanSavedOnWindowsIsTheSame() throws IOException {
    assertThat(read("\uFEFF" + PIPELINE.replace("\n", "\r\n").strip()).jobs())
        .isEqualTo(read(PIPELINE).jobs());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          cpu = 2                 | 5: unknown key "cpu"
          cpus = 0                | 5: cpus must be at least 1
          cpus = 1.5              | 5: "1.5" is not a whole number
          cpus = "1.000"          | 5: "1.000" is not a whole number
          cpus = true             | 5: cpus must be a string or a number
          cpus = 100000           | 3: job b needs 100000 CPUs
          memory = 4000           | 5: "4000" is not a size
          memory = "9000T"        | 3: job b needs 9000T of memory
          node = 999              | 3: job b needs node 999
          timeout = "soon"        | 5: "soon" is not a time
          after = ["c"]           | 5: job b comes after c, but there is no such job
          after = ["b"]           | 3: job b is in a cycle: b after b
          table = "none.csv"      | 5: cannot read
          outputs = ["{#}"]       | 5: the path {#} would change
          env = { "A B" = 1 }     | 5: "A B" cannot name
          matrix = { k = [] }     | 5: k needs at least one value
          matrix = { k = [1, 1] } | 5: k needs at least one value
          command = "twice"       | 5:
          [job.c]                 | 5: unknown key "job"
          [jobs.c]                | 5: job c has no command
          """)
  void refusesWithFileAndLineBeforeAnythingStarts(String line, String message) {
    String plan = "[jobs.a]\ncommand = 'touch started'\n[jobs.b]\ncommand = 'true'\n" + line + "\n";
    assertThatThrownBy(() -> new Bench(folder).runner().run(read(plan)))
        .hasMessageContaining("jobs.toml:" + message);
    assertThat(folder.resolve("started")).doesNotExist();
  }

  @Test
  void rowsThatRepeatStillGetNamesOfTheirOwn() throws IOException {
    Files.writeString(folder.resolve("t.tsv"), "id\tlane\na\t1\na\t2\na\t2\nb\t1\n");
    assertThat(read("[jobs.x]\ntable = 't.tsv'\ncommand = 'true'").jobs())
        .map(Job::name)
        .containsExactly("x[a 1]", "x[a 2]", "x[a 2 #2]", "x[b]");
  }

  @Test
  void numbersStayAsTheyAreWritten() throws IOException {
    JobSpec job =
        JobSpec.of(
            read("""
        [jobs.a]
        command = "true \uFFFF"
        cpus = 4.0
        retries = "1.20E+01"
        outputs = [1.10, # why
          2.20,3e0]
        env = { N = "\uD83D\uDE00", V2 = 3.10, "W" = -1e3 }
        """)
                .jobs()
                .get(0));
    assertThat(job.environment()).containsEntry("V2", "3.10").containsEntry("W", "-1e3");
    assertThat(job.outputs()).map(Path::toString).containsExactly("1.10", "2.20", "3e0");
    assertThat(List.of(job.cpus(), job.attempts())).containsExactly(4, 12);
  }

  @Test
  void aMatrixMultipliesATableAndJobsWaitForThoseThatAgree() throws IOException {
    List<JobSpec> jobs =
        Graph.of(
                read(
                    """
        [jobs.fit]
        table = "samples.csv"
        matrix = { rate = [0.10, 1], how = ["a b"] }
        command = "fit {id} {rate} {how}"
        sbatch = "-p long --comment={how}"
        [jobs.best]
        matrix.rate = [1, 0.10]
        after = "fit"
        command = "best {rate}"
        """))
            .specs();
    assertThat(jobs)
        .map(JobSpec::command)
        .containsExactly(
            "fit x 0.10 'a b'",
            "fit x 1 'a b'",
            "fit 'y z' 0.10 'a b'",
            "fit 'y z' 1 'a b'",
            "best 1",
            "best 0.10");
    assertThat(jobs.get(4).after())
        .containsExactly("fit[x,rate=1,how=a b]", "fit[y z,rate=1,how=a b]");
    assertThat(jobs.get(0).sbatchOptions()).containsExactly("-p", "long", "--comment=a b");
  }

  @Test
  void aChainMayBeLongerThanAStack() {
    Job[] chain = new Job[50_000];
    for (int i = 0; i < chain.length; i++) {
      chain[i] = Job.verbatim("j" + i, "true").after("j" + (i + 1) % chain.length).build();
    }
    assertThatThrownBy(() -> JobGraph.of(chain)).hasMessageStartingWith("job j0 is in a cycle");
  }

  private JobGraph read(String plan) throws IOException {
    Files.writeString(folder.resolve("samples.csv"), "id,threads\nx,1\ny z,1\n");
    return JobGraph.read(Files.writeString(folder.resolve("jobs.toml"), plan));
  }
}
