package dev.baton.benchmarks.usermode;

import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;

/** Puts many tasks to sleep at once and wakes them. Arguments: BATON or JDK, and their number. */
public final class Sleepers {
  private Sleepers() {}

  public static void main(String[] args) throws Exception {
    ExecutorService executor = Contender.valueOf(args[0]).create();
    int tasks = Integer.parseInt(args[1]);
    for (int warmUp = 0; warmUp < 5; warmUp++) {
      measure(executor, 50_000);
    }
    System.out.println(args[0] + ": " + measure(executor, tasks));
    executor.shutdown();
  }

  private static String measure(ExecutorService executor, int tasks) throws InterruptedException {
    CountDownLatch asleep = new CountDownLatch(tasks);
    CountDownLatch done = new CountDownLatch(tasks);
    Semaphore alarm = new Semaphore(0);
    Runnable task =
        () -> {
          asleep.countDown();
          alarm.acquireUninterruptibly();
          done.countDown();
        };
    long heapBefore = liveBytes();
    long start = System.nanoTime();
    for (int count = 0; count < tasks; count++) {
      executor.execute(task);
    }
    asleep.await();
    long fallingAsleep = System.nanoTime() - start;
    long heap = liveBytes() - heapBefore;
    start = System.nanoTime();
    alarm.release(tasks);
    done.await();
    return "%d tasks, %d ms to fall asleep, %d ms to wake, %d bytes each, at most %d platform threads"
        .formatted(
            tasks,
            fallingAsleep / 1_000_000,
            (System.nanoTime() - start) / 1_000_000,
            heap / tasks,
            ManagementFactory.getThreadMXBean().getPeakThreadCount());
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
