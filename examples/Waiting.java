import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.Lock;

/** Twenty tasks that wait for an event, a file and a lock, all on one virtual processor. */
public class Waiting {
  public static void main(String[] args) throws IOException {
    Path file = Files.createTempFile("waiting", ".txt");
    SchedulerPolicy oneCore = SchedulerPolicy.builder().maxConcurrency(1).build();
    try (Scheduler scheduler = Scheduler.create(oneCore)) {
      List<String> copies = scheduler.invoke(() -> readWhenWritten(file));
      System.out.println(copies.size() + " tasks read " + copies.get(0));
      if (copies.size() != 20 || !copies.stream().allMatch("hello"::equals)) {
        throw new AssertionError(copies);
      }
      if (!copies.equals(scheduler.invoke(() -> readAll(Collections.nCopies(20, file))))) {
        throw new AssertionError("A read went wrong");
      }
    } finally {
      Files.delete(file);
    }
  }

  private static List<String> readAll(List<Path> files) {
    return Parallel.map(files, Partitioner.concurrently(16), Files::readString);
  }

  private static List<String> readWhenWritten(Path file) throws Exception {
    Event written = new Event();
    Lock lock = Locks.newLock();
    List<String> copies = new ArrayList<>();
    try (TaskGroup group = TaskGroup.open()) {
      for (int reader = 0; reader < 20; reader++) {
        group.run(
            () -> {
              written.await();
              String text = Context.blocking(() -> Files.readString(file));
              lock.lock();
              try {
                copies.add(text);
              } finally {
                lock.unlock();
              }
            });
      }
      Context.sleep(Duration.ofMillis(10));
      Context.blocking(() -> Files.writeString(file, "hello"));
      written.set();
      group.await();
    }
    return copies;
  }
}
