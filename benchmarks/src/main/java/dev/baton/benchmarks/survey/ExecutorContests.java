package dev.baton.benchmarks.survey;

import static dev.baton.benchmarks.survey.Contest.FORK_JOIN;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.baton.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;

/** The methods of {@code ScheduledExecutorService}, and Baton's other executors. */
@SuppressWarnings("FutureReturnValueIgnored") // A latch is the result.
final class ExecutorContests {

  static final List<Contest> ALL =
      List.of(
          onBothPools("`execute`", (arena, pool) -> execute(arena, List.of(pool))),
          new Contest(
              "`ScheduleGroup.execute`",
              FORK_JOIN,
              arena -> execute(arena, arena.groups),
              arena -> execute(arena, List.of(arena.pool))),
          onBothPools("`submit` all, then `get`", ExecutorContests::submitAll),
          onBothPools("`submit` and `get` in turn", ExecutorContests::submitInTurn),
          onBothPools("`invokeAll`", (arena, pool) -> pool.invokeAll(calls(arena, arena.size))),
          onBothPools("`invokeAny` of 4", ExecutorContests::invokeAny),
          new Contest(
              "`invoke`",
              FORK_JOIN,
              arena -> calls(arena, arena.size / 50).forEach(arena.scheduler::invoke),
              arena ->
                  calls(arena, arena.size / 50)
                      .forEach(call -> arena.pool.invoke(ForkJoinTask.adapt(call)))),
          onBothPools("`CompletableFuture` stages", ExecutorContests::stages),
          new Contest(
              "`fixedPool` policy",
              "newFixedThreadPool",
              arena -> execute(arena, List.of(arena.fixedScheduler)),
              arena -> execute(arena, List.of(arena.fixedPool))),
          new Contest(
              "A group with `maxInFlight`",
              "newFixedThreadPool",
              arena -> execute(arena, List.of(arena.tenant)),
              arena -> execute(arena, List.of(arena.fixedPool))),
          new Contest(
              "`serial` policy",
              "newSingleThreadExecutor",
              arena -> execute(arena, List.of(arena.serialScheduler)),
              arena -> execute(arena, List.of(arena.singleThread))),
          new Contest(
              "`MessageLoop.execute`",
              "newSingleThreadExecutor",
              arena -> execute(arena, List.of(arena.loop)),
              arena -> execute(arena, List.of(arena.singleThread))),
          new Contest(
              "`schedule`, then `cancel`",
              FORK_JOIN,
              arena -> scheduleAndCancel(arena, arena.scheduler),
              arena -> scheduleAndCancel(arena, arena.timerPool)),
          new Contest(
              "`schedule` within 0.5 ms",
              FORK_JOIN,
              arena -> scheduleSoon(arena, arena.scheduler),
              arena -> scheduleSoon(arena, arena.timerPool)),
          new Contest(
              "`create`, one task, terminate",
              FORK_JOIN,
              arena -> useOnce(arena, Scheduler.create(arena.scheduler.policy())),
              arena -> useOnce(arena, new ForkJoinPool(arena.setting.processors()))));

  private ExecutorContests() {}

  private interface PoolJob {
    void run(Arena arena, ExecutorService pool) throws Exception;
  }

  private static Contest onBothPools(String title, PoolJob job) {
    return new Contest(
        title,
        FORK_JOIN,
        arena -> job.run(arena, arena.scheduler),
        arena -> job.run(arena, arena.pool));
  }

  private static void execute(Arena arena, List<? extends Executor> executors) {
    CountDownLatch done = arena.expect(arena.size);
    for (int index = 0; index < arena.size; index++) {
      executors.get(index % executors.size()).execute(arena.task(index, done));
    }
  }

  private static List<Callable<Long>> calls(Arena arena, int count) {
    return IntStream.range(0, count).<Callable<Long>>mapToObj(n -> () -> arena.work(n)).toList();
  }

  private static void submitAll(Arena arena, ExecutorService pool) throws Exception {
    List<Future<Long>> futures = new ArrayList<>();
    for (Callable<Long> call : calls(arena, arena.size)) {
      futures.add(pool.submit(call));
    }
    for (Future<Long> future : futures) {
      future.get();
    }
  }

  private static void submitInTurn(Arena arena, ExecutorService pool) throws Exception {
    for (Callable<Long> call : calls(arena, arena.size / 50)) {
      pool.submit(call).get();
    }
  }

  private static void invokeAny(Arena arena, ExecutorService pool) throws Exception {
    List<Callable<Long>> candidates = calls(arena, 4);
    for (int round = 0; round < arena.size / 50; round++) {
      try {
        pool.invokeAny(candidates);
      } catch (InterruptedException meantForALoser) {
        // ForkJoinPool's waiting worker can get the interrupt of a candidate that it ran.
        if (!(pool instanceof ForkJoinPool)) {
          throw meantForALoser;
        }
      }
    }
  }

  private static void stages(Arena arena, Executor pool) {
    CountDownLatch done = arena.expect(arena.size);
    for (int index = 0; index < arena.size; index++) {
      int item = index;
      CompletableFuture.supplyAsync(() -> arena.work(item), pool)
          .thenApplyAsync(Long::bitCount, pool)
          .thenRunAsync(done::countDown, pool);
    }
  }

  private static void scheduleAndCancel(Arena arena, ScheduledExecutorService timers) {
    List<Future<Long>> timeouts = new ArrayList<>();
    for (Callable<Long> call : calls(arena, arena.size)) {
      timeouts.add(timers.schedule(call, 1, HOURS));
    }
    timeouts.forEach(timeout -> timeout.cancel(false));
  }

  private static void scheduleSoon(Arena arena, ScheduledExecutorService timers) {
    CountDownLatch done = arena.expect(arena.size);
    for (int index = 0; index < arena.size; index++) {
      timers.schedule(arena.task(index, done), index * 37L % 500, MICROSECONDS);
    }
  }

  private static void useOnce(Arena arena, ExecutorService pool) throws Exception {
    pool.submit(() -> arena.work(0)).get();
    pool.shutdown();
    pool.awaitTermination(1, MINUTES);
  }
}
