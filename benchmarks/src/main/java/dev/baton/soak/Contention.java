package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import dev.baton.ElementAction;
import dev.baton.Locks;
import dev.baton.Partitioner;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Much work that blocks on one resource, and how much of it is let in. Each play has a scheduler to
 * itself, since other tasks that finish there would rightly let more in.
 */
final class Contention {
  /** How many more tasks may be let in while none finishes: 200 a second. */
  private static final long MILLIS_PER_TASK = 5;

  private final long start = System.nanoTime();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private final Play play;
  private final int count;
  private final ElementAction<Action> resource;
  private final Duration stall;
  private final Duration use;

  private Contention(Play play, Dice dice) {
    this.play = play;
    count = dice.between(50, 250);
    resource = anyResource(play.venue, dice);
    stall = Duration.ofMillis(dice.between(0, 40));
    use = dice.micros(500);
  }

  static void ofLoop(Play outer, Dice dice) {
    Round.playApart(
        outer,
        SchedulerPolicy.defaults(),
        dice,
        (play, own) -> new Contention(play, own).loop(own));
  }

  static void ofTasks(Play outer, Dice dice) {
    Round.playApart(
        outer,
        SchedulerPolicy.defaults(),
        dice,
        (play, own) -> new Contention(play, own).tasks(own));
  }

  private void loop(Dice dice) {
    boolean asks = dice.oneIn(3);
    int width = asks ? dice.size(16) : cores();
    Loops.loop(
        count,
        asks ? Partitioner.concurrently(width) : Loops.anyPartitioner(dice),
        unused -> contend("A loop exceeded its width", () -> width),
        dice);
  }

  private void tasks(Dice dice) {
    if (dice.oneIn(2)) {
      Action task = () -> contend("Too many blocked tasks were let in", this::mostTasks);
      play.awaitSettled(
          Stream.generate(() -> play.execute(play.scheduler, task)).limit(count).toList());
      return;
    }
    try (TaskGroup group = TaskGroup.open()) {
      for (int left = count; left > 0; left--) {
        group.run(
            () -> contend("Too many of a group's blocked tasks were let in", this::mostTasks));
      }
      group.await();
    }
  }

  /**
   * The limit starts at twice the cores, and doubles only after as many tasks as it allows have
   * finished. Workers that race may each pass it by one. A slow machine only raises this bound.
   */
  private long mostTasks() {
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    return 4L * cores() + 4 + 2L * finished.get() + millis / MILLIS_PER_TASK;
  }

  private int cores() {
    return Math.min(play.venue.policy.maxConcurrency(), play.round.machine.cores());
  }

  private void contend(String excess, LongSupplier most) throws Exception {
    int now = inFlight.incrementAndGet();
    try {
      long allowed = most.getAsLong();
      if (now > allowed) {
        throw Verdict.breach(excess + ": " + now + " against " + allowed + " in " + play, null);
      }
      // The first holders stall, as on a database that does not answer.
      resource.run(() -> LockSupport.parkNanos((finished.get() == 0 ? stall : use).toNanos()));
    } finally {
      finished.incrementAndGet();
      inFlight.decrementAndGet();
      Watchdog.noteProgress();
    }
  }

  private static ElementAction<Action> anyResource(Venue venue, Dice dice) {
    // User mode holds tasks back for locks only.
    return switch (dice.between(venue.isUserMode() ? 1 : 0, 3)) {
      case 0 -> pool(new Semaphore(dice.size(10)));
      case 1 -> lock(new ReentrantLock(dice.oneIn(2)));
      case 2 -> lock(Locks.newLock());
      default -> monitor(new Object());
    };
  }

  private static ElementAction<Action> pool(Semaphore permits) {
    return use -> {
      permits.acquire();
      try {
        use.run();
      } finally {
        permits.release();
      }
    };
  }

  private static ElementAction<Action> lock(Lock lock) {
    return use -> {
      lock.lock();
      try {
        use.run();
      } finally {
        lock.unlock();
      }
    };
  }

  private static ElementAction<Action> monitor(Object monitor) {
    return use -> {
      synchronized (monitor) {
        use.run();
      }
    };
  }

  /** Tasks that wait for each other without saying so are let in slowly, but not too slowly. */
  static void atLatch(Play outer, Dice dice) {
    Round.playApart(outer, SchedulerPolicy.defaults(), dice, Contention::meet);
  }

  private static void meet(Play play, Dice dice) {
    int count = dice.between(2, 40);
    CountDownLatch latch = new CountDownLatch(count);
    play.disturbance.then(() -> IntStream.range(0, count).forEach(unused -> latch.countDown()));
    Watchdog.Deadline deadline = Watchdog.soon();
    for (int left = count; left > 0; left--) {
      play.execute(
          play.scheduler,
          () -> {
            latch.countDown();
            latch.await();
          });
    }
    play.awaitThat(
        () -> {
          require(!deadline.hasPassed(), "Tasks that meet at a latch were let in too slowly");
          return latch.getCount() == 0;
        });
  }
}
