package dev.baton.thread;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tasks that block without saying so keep one core in use with no help from the watcher. */
class RevokerTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private ThreadScheduler scheduler;
  private Blocker first;

  private final class Blocker {
    final CompletableFuture<Boolean> release = new CompletableFuture<>();
    final CompletableFuture<Thread> started = new CompletableFuture<>();

    Blocker() {
      scheduler.execute(
          () -> {
            // Uses up any permit, with which the thread would seem to wait and then run again.
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park();
            started.complete(Thread.currentThread());
            release.join();
          });
    }

    void awaitBlocked() {
      Thread thread = started.join();
      eventually(() -> thread.getState() == Thread.State.WAITING);
    }
  }

  @BeforeEach
  void revokeTheFirstSeat() {
    scheduler = (ThreadScheduler) fixtures.createUnwatched(1);
    first = new Blocker();
    first.awaitBlocked();
    scheduler.dispatcher.pool.contexts.forEach(scheduler.dispatcher.revoker::revoke);
  }

  @Test
  void eachThatEndsTakesTheSeatOfTheNext() {
    Blocker unseated = first;
    Blocker seated = new Blocker();
    for (int round = 0; round < 20; round++) {
      seated.awaitBlocked();
      Blocker queued = new Blocker();
      assertThat(queued.started).isNotDone();
      unseated.release.complete(true);
      queued.awaitBlocked();
      unseated = seated;
      seated = queued;
    }
    unseated.release.complete(true);
    seated.release.complete(true);
    assertThat(scheduler.metrics().contexts()).isEqualTo(2);
  }

  @Test
  void aTaskThatComputesKeepsItsSeat() throws Exception {
    AtomicBoolean stop = new AtomicBoolean();
    AtomicBoolean computing = new AtomicBoolean();
    Future<?> task =
        scheduler.submit(
            () -> {
              computing.set(true);
              computeUntil(stop::get);
            });
    eventually(computing::get);
    first.release.complete(true);
    Thread ended = first.started.join();
    eventually(() -> ended.getState() == Thread.State.TIMED_WAITING || !ended.isAlive());
    assertThat(scheduler.metrics().revocations()).isEqualTo(1);
    stop.set(true);
    task.get();
  }
}
