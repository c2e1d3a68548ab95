package dev.baton.batch.engine;

import dev.baton.batch.spec.Settings;
import dev.baton.batch.system.Host;

/** Holds jobs back for {@code --delay}, {@code --load} and {@code --memfree}. Not thread-safe. */
final class Throttle {
  private static final long RECHECK_NANOS = 100_000_000;

  private final Settings options;
  private long nextStart = System.nanoTime();

  Throttle(Settings options) {
    this.options = options;
  }

  /** How long to wait before asking again; 0 if a job may start now. */
  long nanosToWait() {
    long delay = nextStart - System.nanoTime();
    if (delay > 0) {
      return delay;
    }
    boolean loaded = options.maxLoad() > 0 && Host.load() >= options.maxLoad();
    return loaded || hasLessThan(options.freeMemory()) ? RECHECK_NANOS : 0;
  }

  void started() {
    // A job takes a moment to show in the load.
    long settling = options.maxLoad() > 0 ? RECHECK_NANOS / 20 : 0;
    nextStart = System.nanoTime() + Math.max(settling, options.delay().toNanos());
  }

  /** Whether memory is so short that a running job should give way. */
  boolean isOutOfMemory() {
    return hasLessThan(options.freeMemory() / 2);
  }

  private static boolean hasLessThan(long bytes) {
    return bytes > 0 && Host.availableMemory() < bytes;
  }
}
