package dev.baton.thread;

import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.HOURS;

import dev.baton.CancellationSource;
import dev.baton.Event;
import dev.baton.MessageLoop;
import dev.baton.Scheduler;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A program's callback that overflows its stack, and signals as it unwinds, loses no wake-up. */
@SuppressWarnings("FutureReturnValueIgnored") // The event shows that the callback ran.
class CallbackOverflowTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Test
  void onAToken() throws Exception {
    wakesAWaiter(
        callback -> {
          CancellationSource source = new CancellationSource();
          source.token().onCancel(callback);
          source.cancel();
        });
  }

  @Test
  void onTheFutureOfADroppedTimer() throws Exception {
    Scheduler scheduler = fixtures.create(1);
    wakesAWaiter(
        callback -> {
          Runnable listened =
              new FutureTask<>(() -> 0) {
                @Override
                protected void done() {
                  callback.run();
                }
              };
          scheduler.schedule(listened, 1, HOURS);
          scheduler.shutdownNow();
        });
  }

  @Test
  void onTheEndOfAMessageLoop() throws Exception {
    MessageLoop loop = fixtures.create(1).createLoop("ending");
    wakesAWaiter(
        callback -> {
          loop.termination().thenRun(callback);
          loop.quit();
        });
  }

  private static void wakesAWaiter(Consumer<Runnable> caller) throws Exception {
    Event event = new Event();
    FutureTask<Boolean> wait =
        new FutureTask<>(
            () -> {
              event.await();
              return true;
            });
    Thread waiter = new Thread(wait);
    waiter.setDaemon(true);
    waiter.start();
    eventually(() -> waiter.getState() == Thread.State.WAITING);
    new Thread(null, () -> caller.accept(() -> overflowAndSet(event)), "deep", 256 << 10).start();
    wait.get();
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void overflowAndSet(Event event) {
    try {
      overflowAndSet(event);
    } catch (StackOverflowError overflow) {
      event.set();
    }
  }
}
