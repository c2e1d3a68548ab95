package dev.baton.batch;

import dev.baton.batch.plan.PlanReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Named jobs and the order between them. It has no cycle and no unknown name. */
public final class JobGraph {
  private final Path directory;
  private final List<Job> jobs;
  private final int[][] prerequisites;
  private final int[] order;

  private JobGraph(Path directory, List<Job> jobs) {
    this.directory = directory;
    this.jobs = List.copyOf(jobs);
    this.prerequisites = resolveNames(this.jobs);
    this.order = sort();
  }

  /** Jobs that run in the current directory. */
  public static JobGraph of(Job... jobs) {
    return of(Path.of(""), List.of(jobs));
  }

  /** Jobs whose own directories and outputs are relative to {@code directory}. */
  public static JobGraph of(Path directory, List<Job> jobs) {
    return new JobGraph(directory, jobs);
  }

  /** Reads a TOML plan. */
  public static JobGraph read(Path plan) {
    return PlanReader.read(plan);
  }

  public Path directory() {
    return directory;
  }

  public List<Job> jobs() {
    return jobs;
  }

  /** The positions in {@link #jobs} of the jobs that the one at {@code index} comes after. */
  public int[] prerequisites(int index) {
    return prerequisites[index].clone();
  }

  /** Every position in {@link #jobs}, each after those of its prerequisites. */
  public int[] order() {
    return order.clone();
  }

  private static int[][] resolveNames(List<Job> jobs) {
    Map<String, Integer> positions = new HashMap<>();
    for (Job job : jobs) {
      if (job.name().isEmpty()) {
        throw job.refusal("of a graph needs a name");
      }
      if (positions.putIfAbsent(job.name(), positions.size()) != null) {
        throw job.refusal("is defined twice");
      }
    }
    int[][] resolved = new int[jobs.size()][];
    for (int index = 0; index < resolved.length; index++) {
      Job job = jobs.get(index);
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
