import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** The main ways to give a scheduler work. */
public class Tour {
  public static void main(String[] arguments) throws ExecutionException, InterruptedException {
    double[] roots = new double[1_000_000];

    SchedulerPolicy policy = SchedulerPolicy.builder().name("indexer").weight(3).build();
    try (Scheduler scheduler = Scheduler.create(policy)) {
      Future<String> greeting = scheduler.submit(() -> "hello");
      long answer = scheduler.invoke(() -> fibonacci(30));
      System.out.println(greeting.get() + " " + answer);
    }

    try (Scheduler scheduler = Scheduler.create(SchedulerPolicy.defaults())) {
      try (Scheduler.Attachment attached = scheduler.attach()) {
        Parallel.forRange(0, roots.length, i -> roots[i] = Math.sqrt(i));
      }

      ScheduleGroup shard = scheduler.createGroup("shard-1");
      CompletableFuture<Double> root = CompletableFuture.supplyAsync(() -> roots[49], shard);
      if (root.join() != 7 || fibonacci(30) != 832_040) {
        throw new AssertionError("Wrong result");
      }
    }
  }

  static long fibonacci(int n) {
    return n < 2 ? n : Parallel.join(() -> fibonacci(n - 1), () -> fibonacci(n - 2), Long::sum);
  }
}
