package program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Event;
import dev.baton.testkit.TestScheduler;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A thread that is not the kit's interrupts a task at any moment of its way into a wait. */
class OutsideInterruptTest {
  private static final int ROUNDS = 2_000;

  @Test
  void noInterruptIsLost() {
    AtomicInteger received = new AtomicInteger();
    TestScheduler.replay(
        0,
        scheduler -> {
          Thread task = Thread.currentThread();
          Semaphore wanted = new Semaphore(0);
          Semaphore known = new Semaphore(0);
          Thread outsider =
              new Thread(
                  () -> {
                    scheduler.execute(() -> {}); // From now on, a wait for it is no deadlock.
                    known.release();
                    for (int round = 0; round < ROUNDS; round++) {
                      wanted.acquireUninterruptibly();
                      task.interrupt();
                    }
                  });
          outsider.setDaemon(true);
          outsider.start();
          known.acquire();
          for (int round = 0; round < ROUNDS; round++) {
            wanted.release();
            for (int spins = round % 200 * 10; spins > 0; spins--) {
              Thread.onSpinWait();
            }
            try {
              new Event().await();
            } catch (InterruptedException expected) {
              received.incrementAndGet();
            }
          }
          outsider.join();
        });
    assertThat(received).hasValue(ROUNDS);
  }
}
