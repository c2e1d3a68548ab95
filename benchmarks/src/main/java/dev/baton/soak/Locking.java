package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Context;
import dev.baton.Locks;
import dev.baton.Parallel;
import dev.baton.TaskGroup;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.stream.Stream;

/** Cooperative locks, whose holders wait and fork. */
final class Locking {
  private static final int WRITER = 1 << 16;

  private Locking() {}

  static void exclude(Play play, Dice dice) {
    ReadWriteLock pair = Locks.newReadWriteLock();
    boolean hasReaders = dice.oneIn(2);
    Lock exclusive = hasReaders ? pair.writeLock() : Locks.newLock();
    AtomicInteger holders = new AtomicInteger();
    try (TaskGroup group = TaskGroup.open()) {
      for (int left = dice.size(12); left > 0; left--) {
        Dice own = dice.split();
        group.run(
            () -> {
              for (int turns = own.size(20); turns > 0; turns--) {
                boolean reads = hasReaders && own.oneIn(2);
                hold(reads ? pair.readLock() : exclusive, reads ? 1 : WRITER, holders, own);
              }
            });
      }
      group.await();
    } finally {
      require(exclusive.tryLock(), "A lock stayed held after its last holder");
      exclusive.unlock();
    }
  }

  private static void hold(Lock lock, int weight, AtomicInteger holders, Dice dice)
      throws InterruptedException {
    if (!acquire(lock, dice)) {
      return;
    }
    try {
      int others = holders.getAndAdd(weight);
      require(weight == WRITER ? others == 0 : others < WRITER, "A lock did not exclude");
      Pastimes.sometimes(dice);
      if (dice.oneIn(10)) {
        Parallel.invoke(() -> {}, Context::yieldNow);
      }
    } finally {
      holders.addAndGet(-weight);
      lock.unlock();
      Watchdog.noteProgress();
    }
  }

  private static boolean acquire(Lock lock, Dice dice) throws InterruptedException {
    switch (dice.between(0, 4)) {
      case 0 -> {
        return lock.tryLock();
      }
      case 1 -> {
        return lock.tryLock(dice.size(500), TimeUnit.MICROSECONDS);
      }
      case 2 -> lock.lockInterruptibly();
      default -> lock.lock();
    }
    return true;
  }

  /** Tasks go round in a ring, each waiting on a condition for its turn. */
  static void takeTurns(Play play, Dice dice) {
    int tasks = dice.size(6) + 1;
    int laps = dice.size(15);
    Lock lock = Locks.newLock();
    List<Condition> called = Stream.generate(lock::newCondition).limit(tasks).toList();
    int[] turn = new int[1];
    try (TaskGroup group = TaskGroup.open()) {
      for (int index = 0; index < tasks; index++) {
        int seat = index;
        group.run(
            () -> {
              lock.lock();
              try {
                for (int lap = 0; lap < laps; lap++) {
                  while (turn[0] % tasks != seat) {
                    called.get(seat).await();
                  }
                  called.get(++turn[0] % tasks).signal();
                  Watchdog.noteProgress();
                }
              } finally {
                lock.unlock();
              }
            });
      }
      group.await();
    }
    require(turn[0] == tasks * laps, "Turns were lost under a lock");
  }
}
