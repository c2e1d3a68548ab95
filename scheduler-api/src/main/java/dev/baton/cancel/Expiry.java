package dev.baton.cancel;

import dev.baton.spi.Timers;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a {@code cancelAfter} takes effect, on the clock of its timer. It is made before that timer
 * starts, so no time is left once the timer has fired.
 */
public record Expiry(Timers clock, long start, long delayNanos) {
  public static Expiry after(long delayNanos, Timers clock) {
    return new Expiry(clock, clock.nanoTime(), Math.max(delayNanos, 0));
  }

  /** Zero once it has passed; {@link Waits#FOREVER} for none. */
  public static long nanosLeft(@Nullable Expiry expiry) {
    return expiry == null || expiry.delayNanos == Waits.FOREVER
        ? Waits.FOREVER
        : Math.max(0, expiry.delayNanos - (expiry.clock.nanoTime() - expiry.start));
  }

  /** Converts what {@link #nanosLeft} returns. */
  public static Optional<Duration> timeLeft(long nanos) {
    return nanos == Waits.FOREVER ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
  }
}
