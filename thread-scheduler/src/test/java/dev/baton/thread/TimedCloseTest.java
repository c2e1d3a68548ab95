package dev.baton.thread;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.waiting.Parker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class TimedCloseTest {
  private final CountDownLatch idle = new CountDownLatch(1);
  private final CountDownLatch end = new CountDownLatch(1);

  /** Its workers sleep inside a library. */
  private final Environment environment =
      new Environment(Fixtures.machine(1, 1)) {
        @Override
        public Parker parker(Thread thread) {
          return new Parker(thread) {
            @Override
            public void park(long nanos) {
              idle.countDown();
              awaitUninterruptibly(end);
              super.park(nanos);
            }
          };
        }
      };

  @Test
  void takesNoIdleWorkerForATaskWhateverCodeItIsIn() throws Exception {
    ThreadScheduler scheduler =
        new ThreadScheduler(
            SchedulerPolicy.builder().closeTimeout(Duration.ZERO).build(), environment);
    scheduler.execute(() -> {});
    idle.await();
    scheduler.dispatcher.lifecycle.enter(); // As a worker has that is slow to stand down.
    CompletableFuture<?> closing = CompletableFuture.runAsync(scheduler::close);
    try {
      assertThatThrownBy(() -> closing.get(200, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    } finally {
      end.countDown();
      scheduler.dispatcher.lifecycle.exit();
    }
    closing.get();
  }
}
