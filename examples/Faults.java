import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;

/**
 * The three faults that docs/troubleshooting.md diagnoses. Name one to cause only that: deadlock,
 * starvation or contention.
 */
public class Faults {
  private static final Lock ACCOUNTS = Locks.newLock();
  private static long total;

  public static void main(String[] args) throws InterruptedException {
    for (String fault :
        args.length > 0 ? List.of(args) : List.of("deadlock", "starvation", "contention")) {
      Scheduler scheduler =
          Scheduler.create(SchedulerPolicy.builder().name("shop").maxConcurrency(2).build());
      switch (fault) {
        case "deadlock" -> deadlock(scheduler);
        case "starvation" -> starvation(scheduler);
        case "contention" -> contention(scheduler);
        default -> throw new IllegalArgumentException("No such fault: " + fault);
      }
      scheduler.shutdownNow();
      scheduler.close();
    }
  }

  static void deadlock(Scheduler scheduler) throws InterruptedException {
    scheduler.createGroup("billing").execute(Faults::closeMonth);
    printDumpThatSays("WAIT CYCLE", scheduler);
  }

  static void closeMonth() {
    ACCOUNTS.lock();
    try (TaskGroup group = TaskGroup.open()) {
      Event begun = new Event();
      group.run(() -> audit(begun));
      begun.await();
      group.awaitStatus();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } finally {
      ACCOUNTS.unlock();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // Nothing can throw in between.
  static void audit(Event begun) {
    begun.set();
    ACCOUNTS.lock();
    ACCOUNTS.unlock();
  }

  static void starvation(Scheduler scheduler) throws InterruptedException {
    ScheduleGroup reports = scheduler.createGroup("reports");
    ScheduleGroup checkout = scheduler.createGroup("checkout");
    CountDownLatch begun = new CountDownLatch(scheduler.virtualProcessorCount());
    // More than there are cores: one that waits briefly inside the JVM passes its core on.
    for (int report = 0; report < 10; report++) {
      reports.execute(() -> buildReport(begun));
    }
    begun.await();
    for (int order = 0; order < 40; order++) {
      checkout.execute(() -> computeFor(1));
    }
    printDumpThatSays("STARVED: group checkout", scheduler);
  }

  static void buildReport(CountDownLatch begun) {
    begun.countDown();
    computeFor(60_000);
  }

  static void contention(Scheduler scheduler) throws InterruptedException {
    ScheduleGroup pricing = scheduler.createGroup("pricing");
    CountDownLatch done = new CountDownLatch(20);
    for (int order = 0; order < 20; order++) {
      pricing.execute(
          () -> {
            price();
            done.countDown();
          });
    }
    done.await();
    System.out.println(total + " orders, revocations: " + scheduler.metrics().revocations());
    if (total != 20) {
      throw new AssertionError(total);
    }
  }

  static synchronized void price() {
    computeFor(30);
    total++;
  }

  static void computeFor(long millis) {
    long end = System.nanoTime() + millis * 1_000_000;
    while (System.nanoTime() - end < 0 && !Thread.currentThread().isInterrupted()) {
      Thread.onSpinWait();
    }
  }

  static void printDumpThatSays(String finding, Scheduler scheduler) throws InterruptedException {
    for (int look = 0; look < 100; look++) {
      Thread.sleep(300);
      String dump = scheduler.dump();
      if (dump.contains(finding)) {
        System.out.println(dump);
        return;
      }
    }
    throw new AssertionError("No " + finding + " in\n" + scheduler.dump());
  }
}
