package dev.baton.batch.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import dev.baton.batch.files.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After any sequence of edits, failures, kills and resumes, a run that exits with 0 leaves the
 * declared outputs that a run from scratch would. And the run after it has nothing to do.
 *
 * <p>A kill is a copy of the whole folder, log and all, that a job takes when it has written half
 * of its output. The sequence goes on from that copy. A stop ends a run between two jobs. {@code
 * -Dbaton.seeds=N} tries more seeds.
 */
class ResumePropertyTest {
  private static final int ROUNDS = 14;
  private static final int JOBS = 4;
  private static final List<String> SOURCES = List.of("s0", "s1");

  /** Ways to write an output {@code $1}. The last three would build on an old one. */
  private static final List<String> WRITERS =
      List.of(
          "trouble() { echo half > $1; }; work() { text > $1; }",
          "trouble() { echo half >> $1; }; work() { text >> $1; }",
          "trouble() { echo half > $1; }; work() { test -e $1 || text > $1; }",
          "trouble() { mkdir -p $1; echo half > $1/tmp; }; work() { mkdir -p $1; text >> $1/$VERSION; }");

  private static final class Step {
    final String name;
    String output;
    String version = "A";
    int writer;
    boolean numbered;
    boolean usesAfter;
    final List<Step> reads = new ArrayList<>();
    String source = SOURCES.get(0);

    Step(int index) {
      name = "j" + index;
      output = "out/" + index;
    }
  }

  @TempDir Path root;
  private final List<Step> steps = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private Random random;
  private boolean isList;
  private Path folder;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("baton.seeds", 15));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aRunThatExitsWithZeroLeavesWhatOneFromScratchWould(long seed) throws Exception {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    isList = seed % 3 == 0;
    folder = Files.createDirectory(root.resolve("work"));
    for (String source : SOURCES) {
      Files.writeString(folder.resolve(source), "0\n");
    }
    for (int index = 0; index < JOBS; index++) {
      Step step = new Step(index);
      step.writer = random.nextInt(WRITERS.size());
      step.numbered = random.nextBoolean();
      step.usesAfter = random.nextBoolean();
      step.source = pick(SOURCES);
      steps.stream().filter(earlier -> !isList && random.nextInt(3) == 0).forEach(step.reads::add);
      steps.add(step);
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        edit();
      }
      boolean last = round == ROUNDS - 1;
      LogMode mode = last || random.nextBoolean() ? LogMode.RESUME_FAILED : LogMode.RESUME;
      boolean succeeded = resume(mode, last ? "" : pick(List.of("", "", "fail", "kill", "stop")));
      assertThat(succeeded || !last).as("the last run succeeds after %s", story).isTrue();
      if (succeeded) {
        assertThat(outputs(folder)).as("%s", story).isEqualTo(fromScratch());
        if (random.nextInt(3) == 0) {
          copyFolder();
          assertThat(run(folder, LogMode.RESUME).succeededBefore()).as("%s", story).isEqualTo(JOBS);
        }
      }
    }
  }

  private void edit() throws IOException {
    Step step = pick(steps);
    Step other = pick(steps);
    Path source = folder.resolve(pick(SOURCES));
    Path output = folder.resolve(step.output);
    int kind = random.nextInt(9);
    story.add("edit " + kind + " of " + step.name);
    switch (kind) {
      case 0 -> Files.writeString(source, random.nextInt(3) + "\n");
      case 1 -> {
        FileTime time = Files.getLastModifiedTime(source);
        Files.setLastModifiedTime(Files.writeString(source, random.nextInt(3) + "\n"), time);
      }
      case 2 -> step.version = step.version.equals("A") ? "B" : "A";
      case 3 -> step.writer = random.nextInt(WRITERS.size());
      case 4 -> step.source = pick(SOURCES);
      case 5 -> Collections.shuffle(steps, random);
      case 6 -> {
        String path = step.output;
        step.output = other.output;
        other.output = path;
      }
      case 7 -> {
        if (Files.exists(output)) {
          Folders.delete(output);
        }
      }
      default -> {
        for (Path file : files(output)) {
          Files.writeString(file, Files.readString(file).replace('\n', '!'));
        }
      }
    }
  }

  /** Returns whether the run lived to exit with 0. */
  private boolean resume(LogMode mode, String trouble) throws Exception {
    Path flag = root.resolve(trouble + "-" + pick(steps).name);
    story.add(mode + " with " + flag.getFileName());
    Files.createFile(flag);
    boolean stops = trouble.equals("stop");
    int status = run(folder, mode, stops ? "soon,done=1" : "never").exitStatus();
    Files.delete(flag);
    Path killed = root.resolve("killed");
    if (!Files.exists(killed)) {
      return status == 0 && !stops;
    }
    Folders.delete(folder);
    Files.move(killed, folder);
    return false;
  }

  /** The copy has new times. A list's jobs name their folder, so there it keeps its name. */
  private void copyFolder() throws Exception {
    story.add("copy");
    Path copy = root.resolve("copy" + story.size());
    assertThat(new ProcessBuilder("cp", "-R", folder.toString(), copy.toString()).start().waitFor())
        .isZero();
    Folders.delete(folder);
    folder = isList ? Files.move(copy, folder) : copy;
  }

  private Map<String, String> fromScratch() throws Exception {
    Path scratch = Files.createTempDirectory(root, "scratch");
    for (String source : SOURCES) {
      Files.copy(folder.resolve(source), scratch.resolve(source));
    }
    assertThat(run(scratch, LogMode.CREATE).succeeded()).isEqualTo(JOBS);
    return outputs(scratch);
  }

  private BatchResult run(Path where, LogMode mode) throws InterruptedException {
    return run(where, mode, "never");
  }

  private BatchResult run(Path where, LogMode mode, String halt) throws InterruptedException {
    Bench bench = new Bench(where);
    bench.options.log(bench.file("log")).logMode(mode).halt(halt).slots(1);
    if (!isList) {
      return bench.run(steps.stream().map(this::job).toArray(Job.Builder[]::new));
    }
    Queue<Job> jobs = new ArrayDeque<>();
    steps.forEach(step -> jobs.add(job(step).directory(where).build()));
    return bench.runner().run(jobs::poll);
  }

  private Job.Builder job(Step step) {
    List<String> inputs = new ArrayList<>(List.of(step.source));
    step.reads.forEach(earlier -> inputs.add(earlier.output));
    String command =
        """
        VERSION=%1$s; %2$s
        text() { echo %3$s $VERSION %4$s; grep -rh '' %5$s; }
        if [ -e ../fail-%3$s ]; then trouble %6$s; exit 1; fi
        if [ -e ../kill-%3$s ]; then trouble %6$s; cp -Rp . ../killed; exit 1; fi
        work %6$s
        """
            .formatted(
                step.version,
                WRITERS.get(step.writer),
                step.name,
                step.numbered ? "{#}" : "",
                String.join(" ", inputs),
                step.output);
    Job.Builder job = Job.shell(isList ? "" : step.name, command).output(Path.of(step.output));
    if (step.usesAfter) {
      step.reads.forEach(earlier -> job.after(earlier.name));
      return job.input(Path.of(step.source));
    }
    inputs.forEach(input -> job.input(Path.of(input)));
    return job;
  }

  private static Map<String, String> outputs(Path where) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (Path file : files(where.resolve("out"))) {
      contents.put(where.relativize(file).toString(), Files.readString(file));
    }
    return contents;
  }

  private static List<Path> files(Path path) throws IOException {
    if (!Files.exists(path)) {
      return List.of();
    }
    try (Stream<Path> tree = Files.walk(path)) {
      return tree.filter(Files::isRegularFile).toList();
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
