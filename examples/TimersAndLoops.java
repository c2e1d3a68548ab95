import dev.baton.Cadence;
import dev.baton.MessageLoop;
import dev.baton.PeriodicTask;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** A timeout, a heartbeat, and a search box that waits for its user to stop typing. */
public final class TimersAndLoops {
  public static void main(String[] arguments) throws Exception {
    ScheduledFuture<?> timeout;
    try (Scheduler scheduler = Scheduler.create(SchedulerPolicy.defaults())) {
      ScheduledFuture<Integer> answer = scheduler.schedule(() -> 42, 20, TimeUnit.MILLISECONDS);
      timeout = scheduler.schedule(() -> System.out.println("Too slow"), 1, TimeUnit.HOURS);
      check(answer.get() == 42, "the timer's result");
      heartbeat(scheduler);
      searchBox(scheduler);
    }
    check(timeout.isCancelled(), "close to cancel the one-hour timeout");
  }

  private static void heartbeat(Scheduler scheduler) throws InterruptedException {
    CountDownLatch beats = new CountDownLatch(5);
    Cadence cadence =
        Cadence.every(Duration.ofMillis(10))
            .onMissed(Cadence.OnMissed.SKIP)
            .onFailure(Cadence.OnFailure.BACK_OFF);
    PeriodicTask heartbeat = scheduler.repeat(cadence, beats::countDown);
    beats.await();
    heartbeat.cancel(false);
    System.out.println(heartbeat.runs() + " beats, " + heartbeat.missedRuns() + " missed");
  }

  private static void searchBox(Scheduler scheduler) {
    MessageLoop loop = scheduler.createLoop("search-box");
    StringBuilder text = new StringBuilder(); // Only messages touch it, so it needs no lock.
    CompletableFuture<String> query = new CompletableFuture<>();
    Runnable search = () -> query.complete(text.toString());
    loop.post(
        () -> {
          for (char key : "baton".toCharArray()) {
            text.append(key);
            loop.remove("search");
            loop.postDelayed(search, Duration.ofMillis(50), "search");
          }
        });
    System.out.println("Searching for " + query.join());
    check(query.join().equals("baton") && loop.backlog() == 0, "one search, for the whole word");
  }

  private static void check(boolean holds, String expectation) {
    if (!holds) {
      throw new AssertionError("Expected " + expectation);
    }
  }
}
