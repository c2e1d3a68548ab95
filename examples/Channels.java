import dev.baton.Channel;
import dev.baton.TaskGroup;
import java.time.Duration;

/** A producer and three consumers, and a select over two channels and a timeout. */
public class Channels {
  public static void main(String[] args) throws InterruptedException {
    Channel<Integer> pages = Channel.bounded(64);
    try (TaskGroup group = TaskGroup.open()) {
      group.run(
          () -> {
            for (int page = 1; page <= 1_000; page++) {
              pages.send(page); // Waits while 64 are queued.
            }
            pages.close();
          });
      for (int consumer = 0; consumer < 3; consumer++) {
        group.run(() -> pages.forEach(Channels::index)); // Until it is closed and empty.
      }
      group.await();
    }

    Channel<String> urgent = Channel.bounded(1);
    Channel<String> routine = Channel.bounded(1);
    routine.send("rotate the logs");
    urgent.send("the disk is full");
    for (int turn = 0; turn < 3; turn++) {
      String next =
          Channel.select(
              urgent.onReceive(alert -> "urgent: " + alert),
              routine.onReceive(chore -> "routine: " + chore),
              Channel.onTimeout(Duration.ofMillis(10), () -> "nothing to do"));
      System.out.println(next);
    }
  }

  private static void index(int page) {
    if (page == 1_000) {
      System.out.println("Reached the last page");
    }
  }
}
