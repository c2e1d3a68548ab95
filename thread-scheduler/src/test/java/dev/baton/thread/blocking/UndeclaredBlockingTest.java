package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static dev.baton.thread.Fixtures.machine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Environment;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class UndeclaredBlockingTest extends EveryShape {
  /** Blocks more tasks than there are virtual processors, which only one more task can free. */
  private void jamThenFree(Action block, Action free) throws Exception {
    AtomicInteger blocked = new AtomicInteger();
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 0; task < processors + 2; task++) {
      tasks.add(
          start(
              () -> {
                blocked.incrementAndGet();
                block.run();
              }));
    }
    eventually(() -> blocked.get() == processors + 2);
    onWorker(free);
    awaitAll(tasks);
    if (scheduler.policy().kind() == SchedulerKind.THREAD) { // A virtual thread just unmounts.
      assertThat(scheduler.metrics().revocations()).isGreaterThanOrEqualTo(3);
    }
  }

  @Test
  void latch() throws Exception {
    CountDownLatch latch = new CountDownLatch(1);
    jamThenFree(latch::await, latch::countDown);
  }

  @Test
  void completableFuture() throws Exception {
    CompletableFuture<String> future = new CompletableFuture<>();
    jamThenFree(future::join, () -> future.complete(""));
  }

  @Test
  void monitor() throws Exception {
    Object monitor = new Object();
    CountDownLatch latch = new CountDownLatch(1);
    jamThenFree(
        () -> {
          synchronized (monitor) {
            latch.await();
          }
        },
        latch::countDown);
  }

  @Test
  void threadSleep() throws Exception {
    List<Thread> sleepers = new CopyOnWriteArrayList<>();
    jamThenFree(
        () -> {
          sleepers.add(Thread.currentThread());
          assertThatThrownBy(() -> Thread.sleep(NEVER.toMillis()))
              .isInstanceOf(InterruptedException.class);
        },
        () -> {
          eventually(() -> sleepers.size() == processors + 2);
          sleepers.forEach(Thread::interrupt);
        });
  }

  @Test
  void socketRead() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(0, 50, loopback)) {
      jamThenFree(
          () -> {
            try (Socket socket = new Socket(loopback, server.getLocalPort())) {
              assertThat(socket.getInputStream().read()).isEqualTo(7);
            }
          },
          () -> {
            for (int client = 0; client < processors + 2; client++) {
              try (Socket socket = server.accept()) {
                socket.getOutputStream().write(7);
              }
            }
          });
    }
  }

  @Test
  void taskMayBlockOnWhatItHasJustQueued() throws Exception {
    onWorker(
        () -> {
          assertThat(CompletableFuture.supplyAsync(() -> 1, scheduler).join()).isEqualTo(1);
          CountDownLatch ran = new CountDownLatch(1);
          try (TaskGroup group = TaskGroup.open()) {
            group.run(ran::countDown);
            ran.await();
            group.await();
          }
        });
  }

  @Test
  void blockedTasksDoNotKeepCoresFromAnotherScheduler() throws Exception {
    Environment shared = new Environment(machine(1, processors));
    Scheduler jammed = fixtures.create(shared, SchedulerPolicy.builder().protocol(protocol));
    Scheduler other = fixtures.create(shared, SchedulerPolicy.builder().protocol(protocol));
    CountDownLatch latch = new CountDownLatch(1);
    for (int task = 0; task < processors; task++) {
      Sleeper.on(jammed, latch::await);
    }
    other.submit(latch::countDown).get();
    assertThat(latch.getCount()).isZero();
  }

  @Test
  void computingTasksKeepTheirVirtualProcessorsEvenIfPreempted() throws Exception {
    AtomicBoolean stop = new AtomicBoolean();
    AtomicInteger computing = new AtomicInteger();
    for (int task = 0; task < processors; task++) {
      scheduler.execute(
          () -> {
            computing.incrementAndGet();
            computeUntil(stop::get);
          });
    }
    eventually(() -> computing.get() == processors);
    long before = scheduler.metrics().revocations();
    Future<?> waiting = start(() -> {});
    Thread.sleep(60);
    long after = scheduler.metrics().revocations();
    stop.set(true);
    waiting.get();
    assertThat(after).isEqualTo(before);
  }

  @Test
  void wokenHolderOfASpinLockGetsToReleaseIt() throws Exception {
    AtomicBoolean released = new AtomicBoolean();
    Event wake = new Event();
    Sleeper holder =
        Sleeper.on(
            scheduler,
            () -> {
              wake.await();
              for (int step = 0; step < 3; step++) {
                Cancellation.check(); // Gives the borrowed core back, and needs another rescue.
              }
              released.set(true);
            });
    AtomicInteger spinning = new AtomicInteger();
    for (int task = 0; task < processors; task++) {
      scheduler.execute(
          () -> {
            spinning.incrementAndGet();
            computeUntil(released::get);
          });
    }
    eventually(() -> spinning.get() == processors);
    wake.set();
    assertThat(holder.ending()).isNull();
  }

  @Test
  void isNoticedAmongManySleepersWhichTheWatcherMostlySkips() throws InterruptedException {
    Scheduler crowded = fixtures.create(1);
    Event over = new Event();
    CountDownLatch asleep = new CountDownLatch(300);
    for (int sleeper = 0; sleeper < 300; sleeper++) {
      var unused =
          crowded.submit(
              () -> {
                asleep.countDown();
                over.await();
                return true;
              });
    }
    asleep.await();
    for (int round = 0; round < 10; round++) {
      crowded.invoke(
          () -> {
            CountDownLatch successor = new CountDownLatch(1);
            crowded.execute(successor::countDown);
            successor.await();
            return true;
          });
    }
    over.set();
    crowded.close();
  }
}
