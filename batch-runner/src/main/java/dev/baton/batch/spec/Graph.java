package dev.baton.batch.spec;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@link JobGraph} with its names resolved and its jobs sorted. */
public final class Graph implements JobGraph {
  private final Path directory;
  private final List<JobSpec> jobs;
  private final int[][] prerequisites;
  private final int[] order;

  public Graph(Path directory, List<Job> jobs) {
    this.directory = directory;
    this.jobs = jobs.stream().map(JobSpec::of).toList();
    this.prerequisites = resolveNames(this.jobs);
    this.order = sort();
  }

  public static Graph of(JobGraph graph) {
    return (Graph) graph;
  }

  @Override
  public Path directory() {
    return directory;
  }

  @Override
  public List<Job> jobs() {
    return Collections.unmodifiableList(jobs);
  }

  public List<JobSpec> specs() {
    return jobs;
  }

  /** The positions in {@link #specs} of the jobs that the one at {@code index} comes after. */
  public int[] prerequisites(int index) {
    return prerequisites[index].clone();
  }

  /** Every position in {@link #specs}, each after those of its prerequisites. */
  public int[] order() {
    return order.clone();
  }

  private static int[][] resolveNames(List<JobSpec> jobs) {
    Map<String, Integer> positions = new HashMap<>();
    for (JobSpec job : jobs) {
      if (job.name().isEmpty()) {
        throw job.refusal("of a graph needs a name");
      }
      if (positions.putIfAbsent(job.name(), positions.size()) != null) {
        throw job.refusal("is defined twice");
      }
    }
    int[][] resolved = new int[jobs.size()][];
    for (int index = 0; index < resolved.length; index++) {
      JobSpec job = jobs.get(index);
      resolved[index] = new int[job.after().size()];
      for (int edge = 0; edge < resolved[index].length; edge++) {
        Integer position = positions.get(job.after().get(edge));
        if (position == null) {
          throw job.refusal("comes after " + job.after().get(edge) + ", but there is no such job");
        }
        resolved[index][edge] = position;
      }
    }
    return resolved;
  }

  /** A depth-first search on an explicit stack, because a chain may be longer than a thread's. */
  private int[] sort() {
    int[] sorted = new int[jobs.size()];
    int count = 0;
    int[] edgesFollowed = new int[jobs.size()];
    boolean[] entered = new boolean[jobs.size()];
    boolean[] placed = new boolean[jobs.size()];
    int[] path = new int[jobs.size()];
    for (int root = 0; root < sorted.length; root++) {
      int depth = entered[root] ? -1 : 0;
      path[0] = root;
      while (depth >= 0) {
        int job = path[depth];
        entered[job] = true;
        if (edgesFollowed[job] == prerequisites[job].length) {
          placed[job] = true;
          sorted[count++] = job;
          depth--;
          continue;
        }
        int next = prerequisites[job][edgesFollowed[job]++];
        if (!entered[next]) {
          path[++depth] = next;
        } else if (!placed[next]) {
          throw cycle(Arrays.copyOf(path, depth + 1), next);
        }
      }
    }
    return sorted;
  }

  private BatchException cycle(int[] path, int first) {
    List<String> names = new ArrayList<>();
    Arrays.stream(path).dropWhile(job -> job != first).forEach(i -> names.add(jobs.get(i).name()));
    names.add(jobs.get(first).name());
    return jobs.get(first).refusal("is in a cycle: " + String.join(" after ", names));
  }
}
