package dev.baton.batch.spec;

import dev.baton.batch.spec.FileTree.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Checks, as a list is read, that none of its jobs needs or disturbs another. Not thread-safe. */
public final class Independence {
  private final FileTree tree = new FileTree(Path.of(""));
  private int count;

  /** Refuses the next job if it is not independent of those before it. */
  public void check(JobSpec job) {
    int position = count++;
    if (!job.after().isEmpty()) {
      throw job.refusal("comes after another, so it must be run in a JobGraph");
    }
    for (String output : job.outputPaths()) {
      Node node = tree.node(output);
      Node other = overlap(node, each -> each.writer != FileTree.NO_JOB && each.writer != position);
      if (other != null) {
        throw job.refusal(
            count,
            "has the output %s, %s job %d; give each job its own"
                .formatted(
                    output,
                    other.equals(node) ? "and so has" : "which overlaps one of",
                    other.writer + 1));
      } else if (overlap(node, each -> each.read) != null) {
        throw job.refusal(
            count,
            "writes " + output + ", which another job reads, so it must be run in a JobGraph");
      }
      node.writer = position;
    }
    for (String input : job.inputPaths()) {
      Node node = tree.node(input);
      if (!node.read && overlap(node, each -> each.writer != FileTree.NO_JOB) != null) {
        throw job.refusal(
            count, "reads " + input + ", which a job writes, so it must be run in a JobGraph");
      }
      node.read = true;
    }
  }

  /** A node that meets the condition, and is this one, a folder around it, or inside it. */
  private static @Nullable Node overlap(Node node, Predicate<Node> condition) {
    Node around = node.above(condition);
    if (around != null || node.isLeaf()) {
      return around;
    }
    List<Node> inside = new ArrayList<>();
    node.below("", (path, each) -> inside.add(each));
    return inside.stream().filter(condition).findFirst().orElse(null);
  }
}
