package dev.baton.batch.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions;
import dev.baton.batch.Job;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.files.Ownership;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.template.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionTest {
  private final List<Ticket> tickets = new ArrayList<>();
  private final Map<String, Long> ids = new HashMap<>();

  @Test
  void independentJobsAreDealtInTurn() {
    List.of("a", "b", "c").forEach(name -> add(name, Row.of(name)));
    assertThat(layout(2)).isEqualTo("[[[a, c], [b]]]");
    assertThat(layout(9)).isEqualTo("[[[a], [b], [c]]]");
  }

  @Test
  void aLoneChainStaysWhole() {
    add("a", Row.EMPTY);
    add("b", Row.EMPTY, "a");
    add("c", Row.EMPTY, "b");
    assertThat(layout(3)).isEqualTo("[[[a, b, c]]]");
  }

  @Test
  void sharedStepsBecomeStagesAndChainsStayWhole() {
    for (boolean fromTable : new boolean[] {true, false}) {
      tickets.clear();
      add("fetch", Row.EMPTY);
      add("index", Row.EMPTY, "fetch");
      for (String s : List.of("1", "2")) {
        Row row = fromTable ? Row.of(s) : Row.EMPTY;
        add("trim" + s, row);
        add("align" + s, row, "trim" + s, "index");
        add("stats" + s, row, "trim" + s);
      }
      add("merge", Row.EMPTY, "align1", "align2");
      if (!fromTable) {
        tickets.removeIf(ticket -> ticket.job().name().startsWith("stats"));
      }
      assertThat(layout(2).replaceAll(", stats.", ""))
          .isEqualTo("[[[fetch, index]], [[trim1, align1], [trim2, align2]], [[merge]]]");
    }
  }

  @Test
  void aPrerequisiteIsAlwaysInTheSameShardOrAnEarlierStage() {
    Random random = new Random(3);
    for (int round = 0; round < 300; round++) {
      tickets.clear();
      for (int job = 0; job < 25; job++) {
        String[] after =
            random
                .ints(job == 0 ? 0 : random.nextInt(3), 0, Math.max(1, job))
                .distinct()
                .mapToObj(i -> "j" + i)
                .toArray(String[]::new);
        add("j" + job, random.nextBoolean() ? Row.EMPTY : Row.of("r" + random.nextInt(3)), after);
      }
      Set<Long> earlier = new HashSet<>();
      for (Partition.Stage stage : Partition.of(tickets, 1 + random.nextInt(5))) {
        for (List<Ticket> shard : stage.shards()) {
          Set<Long> visible = new HashSet<>(earlier);
          shard.forEach(ticket -> visible.add(ticket.id()));
          assertThat(shard).isNotEmpty().allMatch(ticket -> visible.containsAll(ticket.waitsFor()));
        }
        stage
            .shards()
            .forEach(
                shard -> shard.forEach(ticket -> assertThat(earlier.add(ticket.id())).isTrue()));
      }
      assertThat(earlier).hasSize(25);
    }
  }

  @Test
  void theRequestIsDerivedFromTheJobs() {
    Ticket wide =
        new Ticket(
            1,
            1,
            JobSpec.of(Job.shell("wide", "true").cpus(4).memory(1L << 30).build()),
            0,
            List.of(),
            "",
            Ownership.NONE);
    Ticket narrow =
        new Ticket(
            2,
            2,
            JobSpec.of(Job.shell("narrow", "true").build()),
            0,
            List.of(),
            "",
            Ownership.NONE);
    BatchOptions options =
        BatchOptions.builder().shards(1).slots(2).sbatchOptions(List.of("--time=5")).build();
    assertThat(
            Slurm.request(
                new Partition.Stage(0, List.of(List.of(wide, narrow))), Settings.of(options)))
        .containsExactly(
            "--array=0-0",
            "--nodes=1",
            "--ntasks=1",
            "--cpus-per-task=8",
            "--mem=2304M",
            "--time=5");
  }

  @Test
  void jobsWithTheirOwnOptionsGetTheirOwnArrays() {
    add("first", Row.EMPTY);
    add("beside", Row.EMPTY, "first");
    JobSpec big =
        JobSpec.of(
            Job.verbatim("big", "true")
                .memory(1)
                .sbatchOptions(List.of("--mem-per-cpu=9G"))
                .build());
    tickets.add(new Ticket(3, 3, big, 0, List.of(1L), "", Ownership.NONE));
    tickets.add(new Ticket(4, 4, big, 0, List.of(), "", Ownership.NONE));
    List<Partition.Stage> stages = Partition.of(tickets, 1);
    assertThat(stages)
        .map(stage -> stage.level() + " " + stage.sbatchOptions())
        .containsExactly("0 []", "0 [--mem-per-cpu=9G]", "1 [--mem-per-cpu=9G]");
    BatchOptions options =
        BatchOptions.builder().shards(1).sbatchOptions(List.of("--mem", "1G", "-t5")).build();
    assertThat(Slurm.request(stages.get(2), Settings.of(options)))
        .endsWith("--cpus-per-task=1", "-t5", "--mem-per-cpu=9G");
  }

  @Test
  void aManifestKeepsAllThatAShardNeeds(@TempDir Path folder) throws IOException {
    Job job =
        Job.shell("a\tb", "echo {cpus}\né")
            .cpus(2)
            .memory(5)
            .attempts(3)
            .timeout(Duration.ofMillis(1500))
            .environment("A", "b=c")
            .directory(Path.of("d"))
            .input(Path.of("i"))
            .output(Path.of("o"))
            .build();
    JobSpec spec = JobSpec.of(job).madeFrom(new Row(List.of("x"), List.of("")), "plan.toml:3");
    List<Ticket> written =
        List.of(
            new Ticket(
                7,
                -8,
                spec,
                9,
                List.of(-1L, 2L),
                "",
                new Ownership(Set.of("d/o"), Set.of("d/o/p"))));
    BatchOptions options = BatchOptions.builder().halt("now,fail=2").pipefail(false).build();
    new Manifest(Settings.of(options), folder, written).write(folder.resolve("m"));
    Manifest read = Manifest.read(folder.resolve("m"));
    assertThat(read.tickets()).isEqualTo(written);
    assertThat(read.options())
        .usingRecursiveComparison()
        .ignoringFields("out", "err")
        .isEqualTo(options);
  }

  private void add(String name, Row row, String... after) {
    long id = tickets.size() + 1L;
    ids.put(name, id);
    JobSpec job = JobSpec.of(Job.verbatim(name, "true").build()).madeFrom(row, "");
    tickets.add(
        new Ticket(
            id, id, job, 0, Arrays.stream(after).map(ids::get).toList(), "", Ownership.NONE));
  }

  private String layout(int shards) {
    return Partition.of(tickets, shards).stream()
        .map(
            stage ->
                stage.shards().stream()
                    .map(shard -> shard.stream().map(t -> t.job().name()).toList())
                    .toList())
        .toList()
        .toString();
  }
}
