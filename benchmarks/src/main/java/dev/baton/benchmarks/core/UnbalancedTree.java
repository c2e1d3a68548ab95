package dev.baton.benchmarks.core;

import dev.baton.Task;
import dev.baton.TaskGroup;

/**
 * Counts the nodes of a random binary tree. Each node gives one child, on a random side, a random
 * share of at most 1/128 of the nodes below it, or one node more; so the tree is over 2,000 deep.
 */
@SuppressWarnings("serial")
final class UnbalancedTree extends LongTask {
  static final long SEED = 42;
  static final int NODES = 3_000_000;

  private final long seed;
  private final int nodes;

  UnbalancedTree(long seed, int nodes) {
    this.seed = seed;
    this.nodes = nodes;
  }

  /** A step of Knuth's 64-bit linear congruential generator. */
  private static long next(long seed) {
    return seed * 6364136223846793005L + 1442695040888963407L;
  }

  private static int leftNodes(long random, int nodes) {
    int below = nodes - 1;
    int small = 1 + (int) ((((random >>> 32) & 0xffffff) * (below / 128 + 1)) >>> 24);
    return random < 0 ? small : below - small;
  }

  static long withGroups(long seed, int nodes) {
    if (nodes < 2) {
      return nodes;
    }
    long random = next(seed);
    int leftNodes = leftNodes(random, nodes);
    try (TaskGroup group = TaskGroup.open()) {
      Task<Long> left = group.fork(() -> withGroups(random, leftNodes));
      long right = withGroups(~random, nodes - 1 - leftNodes);
      group.await();
      return 1 + left.result() + right;
    }
  }

  private static long withForkJoin(long seed, int nodes) {
    if (nodes < 2) {
      return nodes;
    }
    long random = next(seed);
    int leftNodes = leftNodes(random, nodes);
    LongTask left = new UnbalancedTree(random, leftNodes).forkAfter(null);
    return 1 + withForkJoin(~random, nodes - 1 - leftNodes) + joinAll(left);
  }

  @Override
  protected void compute() {
    result = withForkJoin(seed, nodes);
  }

  /** How many tasks a count forks. */
  static int forks(long seed, int nodes) {
    if (nodes < 2) {
      return 0;
    }
    long random = next(seed);
    int leftNodes = leftNodes(random, nodes);
    return 1 + forks(random, leftNodes) + forks(~random, nodes - 1 - leftNodes);
  }
}
