package dev.baton;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * When a periodic task runs. Begin with {@link #every} or {@link #withPause}. Runs never overlap.
 */
public final class Cadence {
  private final Duration period;
  private final boolean fixedRate;
  private final Duration initialDelay;
  private final OnMissed onMissed;
  private final OnFailure onFailure;

  /** What to do about due times that passed during a pause, an overload or a long run. */
  public enum OnMissed {
    /** Run once for each of them, back to back, as the JDK does. */
    CATCH_UP,
    /** Run once now for all of them, and then at the usual times. */
    RUN_ONCE,
    /**
     * Wait for the next due time. This leaves out times that pass during a run, and a run that is a
     * whole period late, though not twice in a row.
     */
    SKIP
  }

  /** What to do after a run has thrown. */
  public enum OnFailure {
    /** Keep to the usual times. */
    CONTINUE,
    /** Wait 2, 4, 8 and at most 64 periods after failures in a row, until a run succeeds. */
    BACK_OFF,
    /** Run no more, and fail the future, as the JDK does. */
    STOP
  }

  private Cadence(
      Duration period,
      boolean fixedRate,
      Duration initialDelay,
      OnMissed onMissed,
      OnFailure onFailure) {
    this.period = requireNonNull(period, "period");
    this.fixedRate = fixedRate;
    this.initialDelay = requireNonNull(initialDelay, "initialDelay");
    this.onMissed = requireNonNull(onMissed, "onMissed");
    this.onFailure = requireNonNull(onFailure, "onFailure");
    if (period.isNegative() || period.isZero()) {
      throw new IllegalArgumentException("period is " + period + "; it must be positive");
    }
  }

  /** A fixed rate, first due after one period, that runs once when late and survives failures. */
  public static Cadence every(Duration period) {
    return new Cadence(period, true, period, OnMissed.RUN_ONCE, OnFailure.CONTINUE);
  }

  /** A fixed pause before each run, the first included, that survives failures. */
  public static Cadence withPause(Duration pause) {
    return new Cadence(pause, false, pause, OnMissed.RUN_ONCE, OnFailure.CONTINUE);
  }

  /** Sets the time until the first run; negative counts as none. */
  public Cadence startingAfter(Duration delay) {
    return new Cadence(period, fixedRate, delay, onMissed, onFailure);
  }

  public Duration initialDelay() {
    return initialDelay;
  }

  /** The time between runs, which is positive. */
  public Duration period() {
    return period;
  }

  /** Whether the period is from one due time to the next, or else from a run's end. */
  public boolean fixedRate() {
    return fixedRate;
  }

  /** Sets what a fixed rate does when it falls behind. */
  public Cadence onMissed(OnMissed choice) {
    return new Cadence(period, fixedRate, initialDelay, choice, onFailure);
  }

  public OnMissed onMissed() {
    return onMissed;
  }

  /** Sets what follows an exception, once the scheduler's handler has been told of it. */
  public Cadence onFailure(OnFailure choice) {
    return new Cadence(period, fixedRate, initialDelay, onMissed, choice);
  }

  public OnFailure onFailure() {
    return onFailure;
  }
}
