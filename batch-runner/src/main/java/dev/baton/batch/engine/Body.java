package dev.baton.batch.engine;

import dev.baton.batch.process.Outcome;
import java.util.concurrent.CompletableFuture;

/** An attempt that is under way: a process or a {@code Callable}. */
interface Body {
  /** Waits for its end. */
  Outcome await();

  /** Whether it only waits for the reader of the run's output. Any thread may ask. */
  default boolean isHeldUp() {
    return false;
  }

  /** Asks it to end, from any thread. The result completes when nothing of it is left. */
  CompletableFuture<?> end();
}
