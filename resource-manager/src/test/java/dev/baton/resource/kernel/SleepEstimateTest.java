package dev.baton.resource.kernel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Made-up threads and clocks, looked at every 100 µs. */
class SleepEstimateTest implements SleepEstimate.View {
  private static final long NEVER = -1;
  private static final long WINDOWS_TICK_NANOS = 15_625_000;
  private static final int NATIVE_LINE = -2;

  private long now;
  private LongUnaryOperator clock = time -> 7;
  private StackTraceElement frame = nativeIn("org.example.Codec");
  private int stacksRead;

  @ParameterizedTest
  @CsvSource({
    "sun.nio.ch.SocketDispatcher, 0",
    "java.net.Inet6AddressImpl, 0",
    "sun.nio.ch.FileDispatcherImpl, 50",
    "org.example.Codec, 50",
    "java.util.zip.Deflater, -1"
  })
  void howLongTheClockMustStandDependsOnTheMethod(String type, long millis) {
    frame = nativeIn(type);
    assertThat(millisUntilAsleep()).isEqualTo(millis);
    clock = time -> SleepEstimate.NO_CLOCK;
    assertThat(millisUntilAsleep()).isEqualTo(millis);
  }

  @Test
  void aCoarseClockDoesNotMakeComputingLookLikeSleep() {
    clock = time -> time / WINDOWS_TICK_NANOS * WINDOWS_TICK_NANOS;
    assertThat(millisUntilAsleep()).isEqualTo(NEVER);
  }

  @Test
  void norDoesPreemption() {
    clock = time -> time / MILLISECONDS.toNanos(40);
    assertThat(millisUntilAsleep()).isEqualTo(NEVER);
  }

  @Test
  void javaCodeSleepsOnlyIfAClockSaysSoForLong() {
    frame = new StackTraceElement("org.example.Job", "run", "Job.java", 1);
    assertThat(millisUntilAsleep()).isEqualTo(1_000);
    assertThat(stacksRead).isZero();
    clock = time -> SleepEstimate.NO_CLOCK;
    assertThat(millisUntilAsleep()).isEqualTo(NEVER);
  }

  @Test
  void aThreadWhoseClockMovesIsNeverStoppedForItsStack() {
    clock = time -> time;
    assertThat(millisUntilAsleep()).isEqualTo(NEVER);
    assertThat(stacksRead).isZero();
  }

  private long millisUntilAsleep() {
    SleepEstimate estimate = new SleepEstimate(this);
    for (now = 0; now < MILLISECONDS.toNanos(2_000); now += 100_000) {
      if (estimate.seemsAsleep(now)) {
        return now / 1_000_000;
      }
    }
    return NEVER;
  }

  private static StackTraceElement nativeIn(String type) {
    return new StackTraceElement(type, "call", null, NATIVE_LINE);
  }

  @Override
  public long cpuNanos() {
    return clock.applyAsLong(now);
  }

  @Override
  public boolean mayBeInNativeCode() {
    return frame.isNativeMethod();
  }

  @Override
  public StackTraceElement topFrame() {
    stacksRead++;
    return frame;
  }
}
