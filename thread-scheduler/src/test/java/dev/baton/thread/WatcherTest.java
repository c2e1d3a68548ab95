package dev.baton.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Scheduler;
import dev.baton.thread.service.Watcher;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatcherTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Test
  void reportsAnExceptionAndGoesOnWatching() throws Exception {
    Scheduler scheduler = fixtures.create(1);
    CompletableFuture<Throwable> reported = new CompletableFuture<>();
    RuntimeException failure = new ArithmeticException();
    Watcher.takeOn(
        () -> {
          Thread watcher = Thread.currentThread();
          if (reported.isDone()) {
            watcher.setUncaughtExceptionHandler(null);
            return false;
          }
          watcher.setUncaughtExceptionHandler((thread, thrown) -> reported.complete(thrown));
          throw failure;
        });
    assertThat(reported.get()).isSameAs(failure);
    CyclicBarrier both = new CyclicBarrier(2);
    Callable<Integer> meet = both::await;
    assertThat(scheduler.invokeAll(List.of(meet, meet))).allMatch(Future::isDone);
  }
}
