package dev.baton.batch.slurm;

import dev.baton.batch.BatchException;
import dev.baton.batch.files.Folders;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.system.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The folder through which a run talks to its shards. It exists from before the first {@code
 * sbatch} until the shards' logs have been merged, and its name holds the name of the Slurm jobs.
 * So whenever the runner is killed, the next one can find what it submitted.
 */
record Submission(Path folder) {
  private static final String INFIX = ".slurm-";

  static Submission beside(Path log, long run) {
    return new Submission(FileNames.withSuffix(log, INFIX + "%016x".formatted(run)));
  }

  /** The submissions that earlier runners of a log left behind. */
  static List<Submission> leftBeside(Path log) {
    String prefix = FileNames.nameOf(log) + INFIX;
    return list(log.resolveSibling("")).stream()
        .filter(path -> FileNames.nameOf(path).startsWith(prefix))
        .filter(path -> FileNames.nameOf(path).substring(prefix.length()).matches("[0-9a-f]{16}"))
        .map(Submission::new)
        .toList();
  }

  String jobName() {
    String name = folder.getFileName().toString();
    return "baton-" + name.substring(name.length() - 16);
  }

  /** A shard's name is its stage and its index, such as {@code 2-0}. */
  Path manifest(String shard) {
    return folder.resolve(shard + ".jobs");
  }

  Path log(String shard) {
    return folder.resolve(shard + ".log");
  }

  /** What Slurm and the shard's runner had to say. */
  Path messages(String shard) {
    return folder.resolve(shard + ".txt");
  }

  /** Holds a folder with the output of each job, named by its sequence number. */
  Path outputs() {
    return folder.resolve("output");
  }

  /** Notes the cluster that has the arrays, where {@code sbatch} names one. */
  void setCluster(String cluster) {
    try {
      Files.writeString(folder.resolve("cluster"), cluster);
    } catch (IOException e) {
      throw new BatchException("write to " + folder, e);
    }
  }

  /** The options by which {@code squeue} and {@code scancel} find the arrays. */
  List<String> selector() {
    List<String> options = new ArrayList<>(List.of("--name=" + jobName()));
    try {
      options.add("--clusters=" + Files.readString(folder.resolve("cluster")));
    } catch (NoSuchFileException e) {
      // They are on the default cluster.
    } catch (IOException e) {
      throw new BatchException("read " + folder, e);
    }
    return options;
  }

  /** Tells every shard that the {@code --halt} rule has been met. */
  void halt() {
    try {
      Files.write(folder.resolve("halt"), new byte[0]);
    } catch (IOException e) {
      throw new BatchException("write to " + folder, e);
    }
  }

  boolean isHalted() {
    return Files.exists(folder.resolve("halt"));
  }

  /** The shards that have begun to run. */
  List<String> startedShards() {
    return shardsWith(".log.journal");
  }

  List<String> shardsWith(String suffix) {
    return list(folder).stream()
        .map(path -> path.getFileName().toString())
        .filter(name -> name.endsWith(suffix))
        .map(name -> name.substring(0, name.length() - suffix.length()))
        .toList();
  }

  void read(String shard, Journal.Listener listener) {
    Journal.read(Journal.beside(log(shard)), listener);
  }

  /** The last record of each job that the given shards have started, by id. */
  Map<Long, Attempt> lastAttempts(List<String> shards) {
    Map<Long, Attempt> last = new HashMap<>();
    for (String shard : shards) {
      read(
          shard,
          new Journal.Listener() {
            @Override
            public void attempt(Attempt attempt) {
              last.put(attempt.id(), attempt);
            }
          });
    }
    return last;
  }

  /** Renames the folder first, so that half of it is never taken for a submission. */
  void delete() {
    try {
      Folders.delete(Files.move(folder, FileNames.withSuffix(folder, ".done")));
    } catch (IOException e) {
      throw new BatchException("delete " + folder, e);
    }
  }

  private static List<Path> list(Path folder) {
    try {
      return Folders.children(folder);
    } catch (IOException e) {
      throw new BatchException("read " + folder, e);
    }
  }
}
