package dev.baton.benchmarks.timers;

import dev.baton.benchmarks.Measured;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** The settings that these benchmarks share. */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 1, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 700, timeUnit = TimeUnit.MILLISECONDS)
public abstract class Defaults extends Measured {
  /** The body of a timer or message that only needs to exist. */
  static void nothing() {}
}
