import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import org.jspecify.annotations.Nullable;

/** One recursion, written for ForkJoinPool and for Baton. */
public class FromForkJoin {
  record Node(long value, @Nullable Node left, @Nullable Node right) {}

  static final class Sum extends RecursiveTask<Long> {
    private final @Nullable Node node;

    Sum(@Nullable Node node) {
      this.node = node;
    }

    @Override
    protected Long compute() {
      if (node == null) {
        return 0L;
      }
      Sum left = new Sum(node.left());
      left.fork();
      return node.value() + new Sum(node.right()).compute() + left.join();
    }
  }

  static long sum(@Nullable Node node) {
    if (node == null) {
      return 0;
    }
    return node.value() + Parallel.join(() -> sum(node.left()), () -> sum(node.right()), Long::sum);
  }

  public static void main(String[] arguments) {
    Node tree = tree(1, 100_000);
    long before = ForkJoinPool.commonPool().invoke(new Sum(tree));
    try (Scheduler scheduler = Scheduler.create(SchedulerPolicy.defaults())) {
      long after = scheduler.invoke(() -> sum(tree));
      System.out.println(before + " and " + after);
      if (before != 5_000_050_000L || after != before) {
        throw new AssertionError("Wrong sum");
      }
    }
  }

  static @Nullable Node tree(int least, int most) {
    int middle = (least + most) >>> 1;
    return least > most ? null : new Node(middle, tree(least, middle - 1), tree(middle + 1, most));
  }
}
