package dev.baton.benchmarks.usermode;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;

/**
 * Has many tasks in {@link Thread#sleep} at once. Arguments: BATON or JDK, their number, and the
 * milliseconds that each sleeps, which must be enough for the last to begin.
 */
public final class Sleepers {
  private final CountDownLatch begun;
  private final CountDownLatch woken;

  private Sleepers(ExecutorService executor, int tasks, long millis) throws InterruptedException {
    begun = new CountDownLatch(tasks);
    woken = new CountDownLatch(tasks);
    Runnable task = () -> sleep(millis);
    for (int count = 0; count < tasks; count++) {
      executor.execute(task);
    }
    begun.await();
  }

  private void sleep(long millis) {
    begun.countDown();
    try {
      Thread.sleep(millis);
      woken.countDown();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  public static void main(String[] args) throws Exception {
    ExecutorService executor = Contender.valueOf(args[0]).create();
    int tasks = Integer.parseInt(args[1]);
    long millis = Long.parseLong(args[2]);
    for (int warmUp = 0; warmUp < 10; warmUp++) {
      new Sleepers(executor, 50_000, 20).woken.await();
    }

    long heapBefore = liveBytes();
    long start = System.nanoTime();
    Sleepers timed = new Sleepers(executor, tasks, millis);
    long allAsleep = NANOSECONDS.toMillis(System.nanoTime() - start);
    if (allAsleep >= millis) {
      throw new IllegalArgumentException("The tasks took " + allAsleep + " ms to begin");
    }
    timed.woken.await();
    long beyondSleep = NANOSECONDS.toMillis(System.nanoTime() - start) - millis;

    // Weighed in a round of its own, as the collection would spoil the times.
    new Sleepers(executor, tasks, MINUTES.toMillis(10));
    System.out.printf(
        "%s: %d tasks, all asleep after %d ms, done in the sleep plus %d ms, %d bytes each, %d platform threads%n",
        args[0],
        tasks,
        allAsleep,
        beyondSleep,
        (liveBytes() - heapBefore) / tasks,
        ManagementFactory.getThreadMXBean().getThreadCount());
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
