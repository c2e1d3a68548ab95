package dev.baton.batch.spec;

import dev.baton.batch.BatchException;
import dev.baton.batch.spec.FileTree.Node;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Which jobs of a graph write the files that others read. Refuses two writers of one file. */
final class FileLinks {
  private final List<JobSpec> jobs;
  private final FileTree tree;

  /** The jobs that write inside each input folder, found once for all its readers. */
  private final Map<Node, Set<Integer>> writersInside = new HashMap<>();

  /** The jobs with another job's output inside one of their own. */
  private final Map<Integer, Set<String>> nested = new HashMap<>();

  private final Map<Integer, Map<Integer, String>> innerWriters = new HashMap<>();

  FileLinks(Path directory, List<JobSpec> jobs) {
    this.jobs = jobs;
    tree = new FileTree(directory);
    for (int job = 0; job < jobs.size(); job++) {
      for (String output : jobs.get(job).outputPaths()) {
        Node node = tree.node(output);
        if (node.writer != FileTree.NO_JOB && node.writer != job) {
          throw refusal(
              job,
              "has the output "
                  + output
                  + ", and so has "
                  + describe(node.writer)
                  + "; give each job its own");
        }
        node.writer = job;
      }
    }
    for (int job = 0; job < jobs.size(); job++) {
      findNested(job);
    }
  }

  private void findNested(int job) {
    for (String output : jobs.get(job).outputPaths()) {
      tree.node(output)
          .below(
              output,
              (path, node) -> {
                if (node.writer != FileTree.NO_JOB && node.writer != job) {
                  nested.computeIfAbsent(job, unused -> new HashSet<>()).add(path);
                  innerWriters
                      .computeIfAbsent(job, unused -> new TreeMap<>())
                      .putIfAbsent(node.writer, path);
                }
              });
    }
  }

  /** By job, the outputs of other jobs that lie inside its own. */
  Map<Integer, Set<String>> nested() {
    return nested;
  }

  /**
   * Refuses an output inside another job's unless one of the two comes after the other, as when a
   * first job makes the folder for the rest.
   *
   * @param order every job, each after its prerequisites
   */
  void refuseUnorderedNesting(int[][] prerequisites, int[] order) {
    int[] rank = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      rank[order[i]] = i;
    }
    innerWriters.forEach(
        (outer, inners) -> {
          boolean anyEarlier =
              inners.keySet().stream().anyMatch(inner -> rank[inner] < rank[outer]);
          Set<Integer> before = anyEarlier ? search(prerequisites, outer, job -> true) : Set.of();
          Set<Integer> after = new HashSet<>(Set.of(outer));
          for (int inner :
              inners.keySet().stream().sorted(Comparator.comparingInt(job -> rank[job])).toList()) {
            if (rank[inner] > rank[outer]
                && search(
                        prerequisites,
                        inner,
                        job -> rank[job] > rank[outer] && !after.contains(job))
                    .stream()
                    .anyMatch(after::contains)) {
              after.add(inner);
            } else if (!before.contains(inner)) {
              throw refusal(
                  inner,
                  "has the output %s, inside one of %s, but neither comes after the other"
                      .formatted(inners.get(inner), describe(outer)));
            }
          }
        });
  }

  /** The jobs that {@code start} comes after, looking further back only from those that pass. */
  private static Set<Integer> search(int[][] prerequisites, int start, Predicate<Integer> passes) {
    Set<Integer> found = new HashSet<>();
    Queue<Integer> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      for (int earlier : prerequisites[open.remove()]) {
        if (found.add(earlier) && passes.test(earlier)) {
          open.add(earlier);
        }
      }
    }
    return found;
  }

  /** Adds the jobs that write a job's inputs, a folder around one, or a file inside one. */
  void addWriters(int job, Set<Integer> writers) {
    for (String input : jobs.get(job).inputPaths()) {
      Node node = tree.node(input);
      if (node.writer == FileTree.NO_JOB && tree.isLink(input)) {
        node = tree.target(input);
      }
      Node written = node.above(each -> each.writer != FileTree.NO_JOB);
      if (written != null) {
        writers.add(written.writer);
      }
      if (!node.isLeaf()) {
        writers.addAll(writersInside.computeIfAbsent(node, FileLinks::writersBelow));
      }
      if (writers.contains(job) && !jobs.get(job).after().contains(jobs.get(job).name())) {
        throw refusal(job, "writes to its own input " + input + ", so no result of it could stand");
      }
    }
  }

  private static Set<Integer> writersBelow(Node folder) {
    Set<Integer> writers = new TreeSet<>();
    folder.below("", (path, node) -> writers.add(node.writer));
    writers.remove(FileTree.NO_JOB);
    return writers;
  }

  /** Such as {@code job align[s1]}, or {@code job 3} in a list. */
  private String describe(int job) {
    return "job " + (jobs.get(job).name().isEmpty() ? job + 1 : jobs.get(job).name());
  }

  private BatchException refusal(int job, String reason) {
    return jobs.get(job).refusal(job + 1, reason);
  }
}
