package dev.baton.thread.blocking;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.TaskGroup;
import dev.baton.thread.Gauge;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import org.junit.jupiter.api.Test;

class LockTest extends EveryShape {
  private final Lock lock = Locks.newLock();
  private final ReadWriteLock readWrite = Locks.newReadWriteLock();

  private static void holding(Lock held, Action body) throws Exception {
    held.lock();
    try {
      body.run();
    } finally {
      held.unlock();
    }
  }

  @Test
  void excludesOthersWhileItsHolderWaits() throws Exception {
    Gauge inside = new Gauge();
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 0; task < 40; task++) {
      tasks.add(start(() -> holding(lock, () -> inside.during(Context::yieldNow))));
      holding(lock, () -> inside.during(Context::yieldNow));
    }
    awaitAll(tasks);
    assertThat(inside.peak()).isEqualTo(1);
  }

  @Test
  void isHandedOverInOrderOfArrivalPastThoseWhoGaveUp() throws Exception {
    List<Integer> order = new CopyOnWriteArrayList<>();
    List<Sleeper> waiters = new ArrayList<>();
    holding(
        lock,
        () -> {
          Sleeper quitter = Sleeper.on(scheduler, lock::lockInterruptibly);
          for (int number : List.of(1, 2, 3)) {
            waiters.add(Sleeper.on(scheduler, () -> holding(lock, () -> order.add(number))));
          }
          onWorker(() -> assertThat(lock.tryLock(1, MILLISECONDS)).isFalse());
          quitter.interrupt();
          assertThat(quitter.ending()).isInstanceOf(InterruptedException.class);
        });
    waiters.forEach(Sleeper::ending);
    assertThat(order).containsExactly(1, 2, 3);
  }

  @Test
  void tasksThatRelockAtOnceStarveNoWaiter() throws Exception {
    AtomicInteger served = new AtomicInteger();
    Gauge inside = new Gauge();
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 0; task < 6; task++) {
      tasks.add(
          start(
              () -> {
                holding(lock, served::incrementAndGet);
                while (served.get() < 6) {
                  holding(lock, () -> inside.during(Context::yieldNow));
                }
              }));
    }
    awaitAll(tasks);
    assertThat(inside.peak()).isLessThanOrEqualTo(1);
  }

  @Test
  void plainLockKeepsAnInterruptForLater() throws Exception {
    Sleeper waiter =
        new Sleeper(() -> holding(lock, () -> assertThat(Thread.interrupted()).isTrue()));
    holding(
        lock,
        () -> {
          scheduler.execute(waiter::run);
          waiter.asleep().interrupt();
        });
    assertThat(waiter.ending()).isNull();
  }

  @Test
  void childCannotEnterOrUnlockItsParentsCriticalSection() throws Exception {
    Action child =
        () -> {
          assertThat(lock.tryLock()).isFalse();
          assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
        };
    onWorker(
        () ->
            holding(
                lock,
                () -> {
                  try (TaskGroup group = TaskGroup.open()) {
                    group.run(child);
                    group.await();
                  }
                  start(child).get();
                }));
  }

  @Test
  void lockingTwiceIsAnErrorAndNotAHang() throws Exception {
    onWorker(
        () ->
            holding(
                lock, () -> assertThatThrownBy(lock::lock).hasMessageContaining("not reentrant")));
    holding(
        readWrite.readLock(),
        () ->
            assertThatThrownBy(readWrite.writeLock()::lock)
                .isInstanceOf(IllegalStateException.class));
  }

  @Test
  void holderMayUnlockInsideAShieldOrABlockingSection() throws Exception {
    onWorker(
        () -> {
          assertThat(lock.tryLock()).isTrue();
          Cancellation.shielded(() -> Context.blocking(lock::unlock));
        });
    assertThat(lock.tryLock()).isTrue();
  }

  @Test
  void readersShareAndAWaitingWriterKeepsNewOnesOut() throws Exception {
    Event leave = new Event();
    List<String> order = new CopyOnWriteArrayList<>();
    Gauge reading = new Gauge();
    for (int reader = 0; reader < 3; reader++) {
      Sleeper.on(
          scheduler, () -> holding(readWrite.readLock(), () -> reading.during(leave::await)));
    }
    assertThat(reading.now()).isEqualTo(3);
    Sleeper.on(scheduler, () -> holding(readWrite.writeLock(), () -> order.add("writer")));
    Sleeper late = new Sleeper(() -> holding(readWrite.readLock(), () -> order.add("reader")));
    Future<?> submitted = start(late);
    late.asleep();
    leave.set();
    submitted.get();
    assertThat(order).containsExactly("writer", "reader");
  }

  @Test
  void readersChildrenPassAWaitingWriter() throws Exception {
    Action forkReaders =
        () -> {
          Sleeper.outside(() -> holding(readWrite.writeLock(), () -> {}));
          CyclicBarrier onThreeThreads = new CyclicBarrier(3);
          try (TaskGroup group = openGroup()) {
            for (int child = 0; child < 3; child++) {
              group.run(() -> holding(readWrite.readLock(), onThreeThreads::await));
            }
            group.await();
          }
        };
    onWorker(() -> holding(readWrite.readLock(), forkReaders));
    holding(readWrite.readLock(), forkReaders);
  }

  @Test
  void writerThatGivesUpLetsTheReadersBehindItIn() throws Exception {
    holding(
        readWrite.readLock(),
        () -> {
          Sleeper writer = Sleeper.on(scheduler, readWrite.writeLock()::lockInterruptibly);
          Sleeper reader = Sleeper.on(scheduler, () -> holding(readWrite.readLock(), () -> {}));
          writer.interrupt();
          assertThat(reader.ending()).isNull();
        });
  }

  @Test
  void conditionsCarryEveryItemAcross() throws Exception {
    Condition changed = lock.newCondition();
    AtomicInteger turn = new AtomicInteger();
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 9; task >= 0; task--) {
      int own = task;
      Action takeTurn =
          () -> {
            while (turn.get() != own) {
              changed.await();
            }
            turn.incrementAndGet();
            changed.signalAll();
          };
      tasks.add(start(() -> holding(lock, takeTurn)));
    }
    awaitAll(tasks);
    assertThat(turn).hasValue(10);
  }

  @Test
  @SuppressWarnings("WaitNotInLoop") // No state is awaited.
  void conditionWaitHoldsTheLockAgainHoweverItEnds() throws Exception {
    Condition never = lock.newCondition();
    assertThatThrownBy(never::signal).isInstanceOf(IllegalMonitorStateException.class);
    onWorker(() -> holding(lock, () -> assertThat(never.awaitNanos(1_000_000)).isNotPositive()));

    Sleeper waiter = new Sleeper(() -> holding(lock, never::awaitUninterruptibly));
    try (TaskGroup group = openGroup()) {
      group.run(waiter);
      waiter.asleep();
      holding(lock, group::cancel);
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
    assertThat(waiter.ending()).isInstanceOf(CancellationException.class);
    assertThat(lock.tryLock()).isTrue();
  }
}
