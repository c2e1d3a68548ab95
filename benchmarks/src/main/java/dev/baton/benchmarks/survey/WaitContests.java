package dev.baton.benchmarks.survey;

import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Events, locks and blocking sections. */
final class WaitContests {
  private static final int LOCKING_TASKS = 4;

  static final List<Contest> ALL =
      List.of(
          new Contest(
              "`Event`", "CompletableFuture", WaitContests::awaitEvents, WaitContests::joinFutures),
          new Contest(
              "Lock",
              "ReentrantLock",
              arena -> lock(arena, arena.scheduler, Locks.newLock()),
              arena -> lock(arena, arena.pool, new ReentrantLock())),
          new Contest(
              "Read-write lock",
              "ReentrantReadWriteLock",
              arena -> lock(arena, arena.scheduler, Locks.newReadWriteLock()),
              arena -> lock(arena, arena.pool, new ReentrantReadWriteLock())),
          new Contest(
              "`Context.blocking`",
              "managedBlock",
              WaitContests::napBlocking,
              WaitContests::napManaged));

  private WaitContests() {}

  private static void awaitEvents(Arena arena) throws InterruptedException {
    for (int round = 0; round < arena.size / 50; round++) {
      Event answered = new Event();
      arena.scheduler.execute(answered::set);
      answered.await();
    }
  }

  private static void joinFutures(Arena arena) {
    for (int round = 0; round < arena.size / 50; round++) {
      CompletableFuture<Boolean> answered = new CompletableFuture<>();
      arena.pool.execute(() -> answered.complete(true));
      answered.join();
    }
  }

  private static void lock(Arena arena, Executor pool, Lock lock) {
    lock(arena, pool, lock, lock);
  }

  private static void lock(Arena arena, Executor pool, ReadWriteLock lock) {
    lock(arena, pool, lock.readLock(), lock.writeLock());
  }

  /** Tasks that work outside a lock and store under it; every twentieth store takes the other. */
  private static void lock(Arena arena, Executor pool, Lock usual, Lock rare) {
    CountDownLatch done = arena.expect(LOCKING_TASKS);
    int share = arena.size / LOCKING_TASKS;
    for (int task = 0; task < LOCKING_TASKS; task++) {
      int first = task * share;
      pool.execute(
          () -> {
            for (int index = first; index < first + share; index++) {
              long value = arena.work(index);
              Lock lock = index % 20 == 0 ? rare : usual;
              lock.lock();
              try {
                arena.results[index] = value;
              } finally {
                lock.unlock();
              }
            }
            done.countDown();
          });
    }
  }

  private static void napBlocking(Arena arena) {
    nap(arena, arena.scheduler, unused -> Context.blocking(() -> Thread.sleep(1)));
  }

  private static void napManaged(Arena arena) {
    nap(arena, arena.pool, unused -> ForkJoinPool.managedBlock(new Nap()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure leaves the latch closed.
  private static void nap(Arena arena, ExecutorService pool, Contest.Entry sleep) {
    CountDownLatch done = arena.expect(arena.size / 250);
    for (long left = done.getCount(); left > 0; left--) {
      pool.submit(
          () -> {
            sleep.run(arena);
            done.countDown();
            return true;
          });
    }
  }

  private static final class Nap implements ForkJoinPool.ManagedBlocker {
    @Override
    public boolean block() throws InterruptedException {
      Thread.sleep(1);
      return true;
    }

    @Override
    public boolean isReleasable() {
      return false;
    }
  }
}
