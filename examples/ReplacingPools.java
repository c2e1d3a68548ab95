import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Baton in place of Executors.newFixedThreadPool and newSingleThreadExecutor. */
public class ReplacingPools {
  private static final AtomicInteger connections = new AtomicInteger();
  private static final AtomicInteger mostConnections = new AtomicInteger();
  private static final AtomicInteger fetched = new AtomicInteger();

  @SuppressWarnings("FutureReturnValueIgnored") // The count of pages is checked instead.
  public static void main(String[] args) {
    // Executors.newFixedThreadPool(4)
    try (Scheduler pool = Scheduler.create(SchedulerPolicy.fixedPool(4))) {
      for (int page = 0; page < 40; page++) {
        pool.submit(ReplacingPools::fetch);
      }
    } // Waits for all forty.

    // Executors.newSingleThreadExecutor()
    List<Integer> journal = new ArrayList<>();
    try (Scheduler writer = Scheduler.create(SchedulerPolicy.serial())) {
      IntStream.range(0, 1_000).forEach(entry -> writer.execute(() -> journal.add(entry)));
    }

    SchedulerPolicy bounded =
        SchedulerPolicy.fixedPool(4).toBuilder()
            .maxQueued(8) // A submitter that finds eight tasks waiting
            .queueTimeout(Duration.ofSeconds(10)) // waits this long, and is then rejected.
            .closeTimeout(Duration.ofSeconds(30))
            .build();
    try (Scheduler pool = Scheduler.create(bounded)) {
      for (int page = 0; page < 40; page++) {
        pool.submit(ReplacingPools::fetch);
      }
    }

    System.out.println(fetched + " pages over at most " + mostConnections + " connections");
    if (fetched.get() != 80
        || mostConnections.get() > 4
        || !journal.equals(IntStream.range(0, 1_000).boxed().toList())) {
      throw new AssertionError("A limit or the order was broken");
    }
  }

  private static int fetch() throws InterruptedException {
    mostConnections.accumulateAndGet(connections.incrementAndGet(), Math::max);
    Thread.sleep(20); // Stands for the network.
    connections.decrementAndGet();
    return fetched.incrementAndGet();
  }
}
