package dev.baton.batch.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.process.Descriptors;
import dev.baton.batch.process.Outcome;
import dev.baton.batch.process.Spawner;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.system.FileNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Slurm's commands. They run in their own session, so that Ctrl-C does not cut one short. */
final class Slurm {
  /** What a shard's own JVM is allowed beside its jobs. */
  private static final long RUNNER_MEGABYTES = 256;

  private static final int RUNNER_DESCRIPTORS = 100;

  private Slurm() {}

  /** The {@code sbatch} options that suit a stage's jobs, followed by the user's, which win. */
  static List<String> request(Partition.Stage stage, Settings options) {
    long cpus = 1;
    long memory = 0;
    int longest = 1;
    for (List<Ticket> shard : stage.shards()) {
      longest = Math.max(longest, shard.size());
      for (Ticket ticket : shard) {
        JobSpec job = ticket.job();
        cpus = Math.max(cpus, job.cpus() > 0 ? job.cpus() : options.cpus());
        memory = Math.max(memory, job.memory() > 0 ? job.memory() : options.memory());
      }
    }
    List<String> users = new ArrayList<>(options.sbatchOptions());
    if (stage.sbatchOptions().stream().anyMatch(Slurm::setsMemory)) {
      // Slurm refuses two different ways of asking for memory.
      for (int at = users.size() - 1; at >= 0; at--) {
        if (setsMemory(users.get(at))) {
          users
              .subList(at, Math.min(users.size(), at + (users.get(at).contains("=") ? 1 : 2)))
              .clear();
        }
      }
    }
    users.addAll(stage.sbatchOptions());
    int atOnce = Math.max(1, Math.min(options.slots(), longest));
    List<String> request = new ArrayList<>();
    request.add("--array=0-" + (stage.shards().size() - 1));
    request.add("--nodes=1");
    request.add("--ntasks=1");
    request.add("--cpus-per-task=" + cpus * atOnce);
    if (memory > 0 && users.stream().noneMatch(Slurm::setsMemory)) {
      request.add("--mem=" + ((((memory - 1) >> 20) + 1) * atOnce + RUNNER_MEGABYTES) + "M");
    }
    if (!options.smt()) {
      request.add("--hint=nomultithread");
    }
    request.addAll(users);
    return request;
  }

  private static boolean setsMemory(String option) {
    return option.matches("--mem($|=|-per).*");
  }

  /** Submits a script, and returns the job's id. */
  static String submit(Submission submission, List<String> options, Path script) {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("--parsable", FileNames.text(script)));
    List<String> lines = call("sbatch", arguments).lines().toList();
    if (lines.isEmpty()) {
      throw new BatchException("sbatch gave no job id");
    }
    String[] idAndCluster = lines.get(lines.size() - 1).strip().split(";", -1);
    if (idAndCluster.length > 1) {
      submission.setCluster(idAndCluster[1]);
    }
    return idAndCluster[0];
  }

  /**
   * Whether any element of an array is waiting, running or being cleaned up. Fetches only that
   * array.
   */
  static boolean isActive(Submission submission, String array) {
    try {
      return !queue(submission, "--jobs=" + array).isEmpty();
    } catch (BatchException e) {
      if (String.valueOf(e.getMessage()).contains("Invalid job id")) {
        return false;
      }
      throw e;
    }
  }

  /** The ids of a submission's active arrays. This fetches the cluster's whole table of jobs. */
  static List<String> findActive(Submission submission) {
    return queue(submission).stream()
        .map(line -> line.strip().split("[_|]", -1)[0])
        .distinct()
        .toList();
  }

  /** For each array or element: its id, its state and Slurm's reason, between bars. */
  static List<String> queue(Submission submission, String... filters) {
    List<String> arguments = submission.selector();
    Collections.addAll(arguments, "--all", "--noheader", "--format=%i|%T|%r");
    Collections.addAll(arguments, filters);
    return call("squeue", arguments).lines().filter(line -> line.contains("|")).toList();
  }

  static void cancel(Submission submission) {
    // Waiting stages go first, or they would start when the running one is cancelled.
    cancelWaiting(submission);
    call("scancel", submission.selector());
  }

  static void cancelWaiting(Submission submission) {
    List<String> arguments = submission.selector();
    arguments.add("--state=PENDING");
    call("scancel", arguments);
  }

  private static String call(String program, List<String> arguments) {
    // These variables act as filters, and could hide the run's jobs.
    List<String> command = new ArrayList<>(List.of(Spawner.locate("env")));
    System.getenv().keySet().stream()
        .filter(name -> name.startsWith("SQUEUE_") || name.startsWith("SCANCEL_"))
        .forEach(name -> command.addAll(List.of("-u", name)));
    command.add(Spawner.locate(program));
    command.addAll(arguments);
    // sbatch passes its own limits on to the jobs.
    String first = Descriptors.restoreLimit(RUNNER_DESCRIPTORS);
    if (!first.isEmpty()) {
      command.addAll(
          0, List.of(Spawner.locate("bash"), "--norc", "-c", first + "exec \"$@\"", "bash"));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    try {
      Outcome outcome =
          Spawner.create()
              .spawn(command, Map.of())
              .await((bytes, n) -> out.write(bytes, 0, n), (bytes, n) -> err.write(bytes, 0, n));
      if (outcome.state() != Outcome.State.SUCCEEDED) {
        throw new BatchException(
            "%s failed (%s): %s"
                .formatted(program, outcome.describe(), err.toString(UTF_8).strip()));
      }
      return out.toString(UTF_8);
    } catch (IOException e) {
      throw new BatchException("run " + program, e);
    }
  }
}
