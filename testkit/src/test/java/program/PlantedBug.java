package program;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.MessageLoop;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.testkit.TestScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;

/** Ordinary faults in small programs. Each shows only under some orders, and has a mended form. */
enum PlantedBug {
  LOST_UPDATE_ACROSS_A_WAIT("expected: <2> but was: <1>") {
    @Override
    void run(TestScheduler scheduler, boolean mended) {
      AtomicInteger balance = new AtomicInteger();
      Action deposit =
          () -> {
            int before = balance.get();
            int amount = scheduler.submit(() -> 1).get();
            if (mended) {
              balance.addAndGet(amount);
            } else {
              balance.set(before + amount);
            }
          };
      Parallel.invoke(deposit, deposit);
      assertEquals(2, balance.get());
    }
  },

  LOCK_ORDER("Deadlock") {
    @Override
    void run(TestScheduler scheduler, boolean mended) {
      Lock savings = Locks.newLock();
      Lock checking = Locks.newLock();
      Parallel.invoke(
          () -> transfer(savings, checking),
          () -> transfer(mended ? savings : checking, mended ? checking : savings));
    }

    private void transfer(Lock first, Lock second) throws Exception {
      locked(first, () -> locked(second, () -> {}));
    }
  },

  CHECK_THEN_ACT("expected: <0> but was: <-1>") {
    @Override
    void run(TestScheduler scheduler, boolean mended) {
      Lock lock = Locks.newLock();
      AtomicInteger seats = new AtomicInteger(1);
      Action book =
          () -> {
            if (seats.get() > 0) {
              locked(
                  lock,
                  () -> {
                    if (!mended || seats.get() > 0) {
                      seats.decrementAndGet();
                    }
                  });
            }
          };
      Parallel.invoke(book, book);
      assertEquals(0, seats.get());
    }
  },

  TIMEOUT_RACING_A_RESULT("expected: <1> but was: <2>") {
    @Override
    void run(TestScheduler scheduler, boolean mended) throws Exception {
      List<String> replies = new ArrayList<>();
      Future<?> timeout =
          scheduler.schedule(
              () -> {
                if (replies.isEmpty()) {
                  replies.add("timed out");
                }
              },
              5,
              SECONDS);
      Context.sleep(Duration.ofSeconds(5)); // The backend answers at the last moment.
      timeout.cancel(false);
      if (!mended || replies.isEmpty()) {
        replies.add("done");
      }
      assertEquals(1, replies.size());
    }
  },

  MISSED_CLOSE("left tasks running") {
    @Override
    void run(TestScheduler scheduler, boolean mended) {
      Event closed = new Event();
      AtomicBoolean connected = new AtomicBoolean();
      Future<?> unused =
          scheduler.submit(
              () -> {
                connected.set(true);
                closed.await();
                return null;
              });
      if (mended || connected.get()) {
        closed.set();
      }
    }
  },

  LOST_SIGNAL("Deadlock") {
    @Override
    @SuppressWarnings("WaitNotInLoop") // Nothing else signals it.
    void run(TestScheduler scheduler, boolean mended) {
      Lock lock = Locks.newLock();
      Condition changed = lock.newCondition();
      AtomicBoolean ready = new AtomicBoolean();
      Parallel.invoke(
          () -> {
            boolean seenWithoutTheLock = ready.get();
            locked(
                lock,
                () -> {
                  if (!(mended ? ready.get() : seenWithoutTheLock)) {
                    changed.await();
                  }
                });
          },
          () ->
              locked(
                  lock,
                  () -> {
                    ready.set(true);
                    changed.signal();
                  }));
    }
  },

  SIGNAL_BEFORE_THE_RESULT("expected: <report> but was: <null>") {
    @Override
    void run(TestScheduler scheduler, boolean mended) throws Exception {
      Event done = new Event();
      AtomicReference<String> result = new AtomicReference<>();
      scheduler.execute(
          () -> {
            if (mended) {
              result.set("report");
            }
            done.set();
            result.set("report");
          });
      done.await();
      assertEquals("report", result.get());
    }
  },

  SUBMISSION_RACING_A_SHUTDOWN("nobody saw: java.util.concurrent.RejectedExecutionException") {
    @Override
    void run(TestScheduler scheduler, boolean mended) {
      try (Scheduler pool = Scheduler.create(SchedulerPolicy.fixedPool(2))) {
        scheduler.execute(
            () -> {
              try {
                if (!pool.isShutdown()) {
                  pool.execute(() -> {});
                }
              } catch (RejectedExecutionException late) {
                if (!mended) {
                  throw late;
                }
              }
            });
      }
    }
  },

  STALE_REPLY_OVERWRITES_A_NEWER_ONE("expected: <3> but was:") {
    @Override
    void run(TestScheduler scheduler, boolean mended) {
      MessageLoop screen = scheduler.createLoop("screen");
      AtomicInteger shown = new AtomicInteger();
      CompletableFuture<?>[] searches =
          IntStream.rangeClosed(1, 3)
              .mapToObj(
                  query ->
                      CompletableFuture.supplyAsync(() -> query, scheduler)
                          .thenAcceptAsync(
                              reply -> shown.set(mended ? Math.max(shown.get(), reply) : reply),
                              screen))
              .toArray(CompletableFuture<?>[]::new);
      scheduler.await(CompletableFuture.allOf(searches));
      assertEquals(3, shown.get());
    }
  },

  PERMIT_LEAKED_BY_A_CANCELLATION("expected: <1> but was: <0>") {
    @Override
    void run(TestScheduler scheduler, boolean mended) {
      AtomicInteger permits = new AtomicInteger(1);
      try (TaskGroup group = TaskGroup.open()) {
        group.run(
            () -> {
              permits.decrementAndGet();
              try {
                Cancellation.check();
              } catch (CancellationException cancelled) {
                permits.addAndGet(mended ? 1 : 0);
                throw cancelled;
              }
              permits.incrementAndGet();
            });
        group.run(group::cancel);
        group.awaitStatus();
      }
      assertEquals(1, permits.get());
    }
  };

  /** Part of the failure's message. */
  final String symptom;

  PlantedBug(String symptom) {
    this.symptom = symptom;
  }

  abstract void run(TestScheduler scheduler, boolean mended) throws Exception;

  static void locked(Lock lock, Action body) throws Exception {
    lock.lock();
    try {
      body.run();
    } finally {
      lock.unlock();
    }
  }
}
