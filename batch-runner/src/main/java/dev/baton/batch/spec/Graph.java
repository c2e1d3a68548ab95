package dev.baton.batch.spec;

import com.google.common.primitives.Ints;
import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A {@link JobGraph} with its names resolved and its jobs sorted. */
public final class Graph implements JobGraph {
  public static final int MOST_EDGES = 20_000_000;

  private final Path directory;
  private final Map<Integer, Set<String>> nestedOutputs;
  private final List<JobSpec> jobs;
  private final int[][] prerequisites;
  private final int[] order;

  public Graph(Path directory, List<Job> jobs) {
    this(directory, jobs, true);
  }

  private Graph(Path directory, List<Job> jobs, boolean named) {
    this.directory = directory;
    this.jobs = jobs.stream().map(JobSpec::of).toList();
    prerequisites = named ? resolveNames(this.jobs) : new int[jobs.size()][0];
    FileLinks links = new FileLinks(directory, this.jobs);
    addWriters(links);
    nestedOutputs = links.nested();
    order = sort();
    links.refuseUnorderedNesting(prerequisites, order);
  }

  /** The jobs of a list, which have no names, in the order that their files demand. */
  public static Graph ofList(List<Job> jobs) {
    return new Graph(Path.of(""), jobs, false);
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

  /** The outputs of other jobs that lie inside those of the job at {@code index}. */
  public Set<String> nestedOutputs(int index) {
    return nestedOutputs.getOrDefault(index, Set.of());
  }

  /** The positions of the named jobs. A step's name stands for all the jobs that it makes. */
  public BitSet find(List<String> names, String option) {
    BitSet found = new BitSet();
    for (String name : names) {
      int[] matches =
          IntStream.range(0, jobs.size())
              .filter(
                  index ->
                      jobs.get(index).name().equals(name)
                          || stepOf(jobs.get(index).name()).equals(name))
              .toArray();
      if (matches.length == 0) {
        throw new BatchException(
            "%s names %s, but there is no such job or step; there are %s"
                .formatted(
                    option,
                    name,
                    jobs.stream()
                        .map(job -> stepOf(job.name()))
                        .distinct()
                        .limit(20)
                        .collect(Collectors.joining(", "))));
      }
      Arrays.stream(matches).forEach(found::set);
    }
    return found;
  }

  /** Such as {@code align} for {@code align[s1]}. */
  public static String stepOf(String jobName) {
    int bracket = jobName.indexOf('[');
    return bracket < 0 ? jobName : jobName.substring(0, bracket);
  }

  /** Adds to {@code positions} every job that those in it come after, directly or not. */
  public void addPrerequisites(BitSet positions) {
    for (int i = order.length - 1; i >= 0; i--) {
      if (positions.get(order[i])) {
        Arrays.stream(prerequisites[order[i]]).forEach(positions::set);
      }
    }
  }

  private void addWriters(FileLinks links) {
    long edges = 0;
    for (int index = 0; index < prerequisites.length; index++) {
      if (!jobs.get(index).inputs().isEmpty()) {
        Set<Integer> earlier = new LinkedHashSet<>();
        for (int named : prerequisites[index]) {
          earlier.add(named);
        }
        links.addWriters(index, earlier);
        if (earlier.size() > prerequisites[index].length) {
          prerequisites[index] = Ints.toArray(earlier);
        }
        edges += earlier.size();
        if (edges > MOST_EDGES) {
          throw jobs.get(index)
              .refusal(
                  index + 1,
                  "brings the dependencies to over " + MOST_EDGES + "; put one job in between");
        }
      }
    }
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
    Arrays.stream(path).dropWhile(job -> job != first).forEach(i -> names.add(jobs.get(i).title()));
    names.add(jobs.get(first).title());
    return jobs.get(first).refusal(first + 1, "is in a cycle: " + String.join(" after ", names));
  }
}
