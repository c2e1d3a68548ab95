package dev.baton.thread.dispatch;

import dev.baton.resource.kernel.CpuClock;
import org.jspecify.annotations.Nullable;

/**
 * Tells how much of a context's time on a seat it has computed. A task that blocks without saying
 * so keeps its seat for a while, and then goes on without one, so only the CPU clock knows.
 *
 * <p>Brief stretches are taken to be busy throughout, and the next reading makes up for what they
 * really were. The fields are plain: a context and a watcher that revokes its seat may both count
 * one stretch.
 */
public final class BusyTime {
  // How much time passes between two readings, so that they cost less than 1% of it.
  private static final long EXACT_SPACING_NANOS = 200_000;
  private static final long SLOW_SPACING_NANOS = 10_000_000;

  /** Null for a guest, whose thread has done other things. */
  @Nullable CpuClock clock;

  private long lastReading;

  /** What has been counted since then without a reading. */
  private long assumed;

  /** The time on a seat since the clock was last tried, which may have no answer. */
  private long sinceTried;

  private boolean revoked;

  /** Returns the busy part of a stretch on a seat. */
  long of(long heldNanos) {
    sinceTried += heldNanos;
    if (sinceTried >= (CpuClock.isExact() ? EXACT_SPACING_NANOS : SLOW_SPACING_NANOS)) {
      return measure(heldNanos);
    }
    assumed += heldNanos;
    return heldNanos;
  }

  /** Like {@link #of}, for a stretch that ended with the context blocked, however brief it was. */
  long ofRevoked(long heldNanos) {
    revoked = true;
    return measure(heldNanos);
  }

  /** Returns what a task that ends without a seat has computed since that was revoked. */
  long sinceRevoked() {
    if (!revoked) {
      return 0;
    }
    revoked = false;
    return measure(/* heldNanos= */ 0);
  }

  private long measure(long heldNanos) {
    sinceTried = 0;
    long reading = read();
    if (reading == CpuClock.UNKNOWN) {
      assumed += heldNanos;
      return heldNanos;
    }
    long busy = Math.max(0, reading - lastReading - assumed);
    lastReading = reading;
    assumed = 0;
    return busy;
  }

  /** Any thread: the busy part so far of a stretch that goes on. */
  public long soFar(long heldNanos) {
    // Read before the fields, so that a stretch which ends meanwhile is not counted twice.
    long reading = read();
    return reading == CpuClock.UNKNOWN ? heldNanos : Math.max(0, reading - lastReading - assumed);
  }

  private long read() {
    try {
      return clock == null ? CpuClock.UNKNOWN : clock.read();
    } catch (VirtualMachineError | LinkageError noRoom) {
      // The caller is in the middle of passing a seat on. A class that first loads on a full heap
      // fails with a LinkageError, then and ever after.
      return CpuClock.UNKNOWN;
    }
  }
}
