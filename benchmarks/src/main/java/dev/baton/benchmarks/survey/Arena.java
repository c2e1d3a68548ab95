package dev.baton.benchmarks.survey;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.baton.MessageLoop;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** The pools and the data of one setting. Pools that a contest does not use start no thread. */
final class Arena {
  final Setting setting;
  final int size;
  final List<String> words;
  final long[] results;

  final Scheduler scheduler;
  final List<ScheduleGroup> groups;
  final ScheduleGroup tenant;
  final MessageLoop loop;
  final Scheduler fixedScheduler;
  final Scheduler serialScheduler;

  final ForkJoinPool pool;
  final ScheduledExecutorService timerPool;
  final ExecutorService fixedPool;
  final ExecutorService singleThread = Executors.newSingleThreadExecutor();

  private CountDownLatch pending = new CountDownLatch(0);

  Arena(Setting setting, Side side) {
    this.setting = setting;
    size = setting.size();
    words = new Random(1).longs(size).mapToObj(bits -> Long.toString(bits, 36)).toList();
    results = new long[size];

    scheduler = Scheduler.create(setting.applyTo(SchedulerPolicy.defaults()));
    groups =
        IntStream.range(0, setting.groups()).mapToObj(n -> scheduler.createGroup("g" + n)).toList();
    tenant = scheduler.createGroup(GroupPolicy.named("tenant").maxInFlight(setting.processors()));
    loop = scheduler.createLoop("loop");
    fixedScheduler =
        Scheduler.create(setting.applyTo(SchedulerPolicy.fixedPool(setting.processors())));
    serialScheduler = Scheduler.create(setting.applyTo(SchedulerPolicy.serial()));

    pool =
        new ForkJoinPool(
            setting.processors(),
            ForkJoinPool.defaultForkJoinWorkerThreadFactory,
            null,
            side == Side.JDK_ASYNC);

    timerPool = pool instanceof ScheduledExecutorService since25 ? since25 : newTimerPool();
    fixedPool = Executors.newFixedThreadPool(setting.processors());
  }

  private ScheduledExecutorService newTimerPool() {
    ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(setting.processors());
    timers.setRemoveOnCancelPolicy(true);
    return timers;
  }

  /** About 50 ns of work. */
  long work(int index) {
    return Long.parseLong(words.get(index), 36);
  }

  void store(int index) {
    results[index] = work(index);
  }

  /** Makes the round last until a latch opens, with no worker waiting for it. */
  CountDownLatch expect(int count) {
    pending = new CountDownLatch(count);
    return pending;
  }

  /** A task that does one piece of work and reports it. */
  Runnable task(int index, CountDownLatch done) {
    return () -> {
      store(index);
      done.countDown();
    };
  }

  void awaitExpected() throws InterruptedException, TimeoutException {
    if (!pending.await(1, MINUTES)) {
      throw new TimeoutException(pending.getCount() + " tasks never ran");
    }
  }

  void shutDown() {
    List.of(scheduler, fixedScheduler, serialScheduler, pool, timerPool, fixedPool, singleThread)
        .forEach(ExecutorService::shutdownNow);
  }
}
