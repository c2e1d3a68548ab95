import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.math.BigInteger;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** Requests are answered at once while background work fills every core. */
public class UrgentBesideBackground {
  private static final AtomicBoolean stopped = new AtomicBoolean();

  public static void main(String[] args) throws Exception {
    try (Scheduler queries = Scheduler.create(SchedulerPolicy.builder().name("queries").build());
        Scheduler indexing = Scheduler.create(SchedulerPolicy.background())) {
      Future<?> reindex = indexing.submit(() -> Parallel.forRange(0, 1_000_000, i -> index(i)));

      for (int request = 0; request < 5; request++) {
        Thread.sleep(50);
        long submitted = System.nanoTime();
        long waited = queries.submit(() -> System.nanoTime() - submitted).get();
        System.out.printf("A query began after %.2f ms%n", waited / 1e6);
      }
      stopped.set(true);
      reindex.get();
    }
  }

  static BigInteger index(long document) {
    return stopped.get() ? BigInteger.ZERO : BigInteger.valueOf(document + 2).pow(20_000);
  }
}
