import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.TaskGroup;
import java.time.Duration;

/** A search that a token or a deadline stops, and clean-up that neither does. */
public class Cancelling {
  private static final Event searching = new Event();
  private static final Event saved = new Event();

  public static void main(String[] args) throws InterruptedException {
    try (CancellationSource stop = new CancellationSource();
        TaskGroup group = TaskGroup.open(stop.token())) {
      group.cancelAfter(Duration.ofMinutes(1));
      group.run(Cancelling::search);
      searching.await();
      stop.cancel();
      System.out.println(group.awaitStatus()); // CANCELLED, once the search has really stopped.
    }
    if (!saved.isSet()) {
      throw new AssertionError("The clean-up did not finish");
    }
  }

  private static void search() throws InterruptedException {
    try {
      for (long candidate = 1; !isAnswer(candidate); candidate++) {
        Cancellation.check();
      }
    } finally {
      Cancellation.shielded(() -> saveProgress()); // Its waits are not cancelled.
    }
  }

  private static boolean isAnswer(long candidate) {
    searching.set();
    return candidate == Long.MAX_VALUE;
  }

  private static void saveProgress() throws InterruptedException {
    Context.sleep(Duration.ofMillis(10));
    saved.set();
  }
}
