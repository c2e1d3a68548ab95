package dev.baton.thread.timer;

import com.google.common.math.LongMath;
import dev.baton.Cadence;
import dev.baton.Cadence.OnFailure;
import dev.baton.Cadence.OnMissed;
import dev.baton.waiting.Waits;

/** The arithmetic of a {@link Cadence}. One run at a time changes it; any thread may read it. */
@SuppressWarnings("NonAtomicVolatileUpdate")
final class Recurrence {
  private static final int MOST_DOUBLINGS = 6;

  private final Cadence cadence;
  private final long period;
  private volatile long due;
  private volatile long runs;
  private volatile long missed;
  private int doublings;
  private boolean justSkipped;

  Recurrence(Cadence cadence, long firstDue) {
    this.cadence = cadence;
    this.period = Waits.nanos(cadence.period());
    this.due = firstDue;
  }

  long due() {
    return due;
  }

  long runs() {
    return runs;
  }

  long missed() {
    return missed;
  }

  boolean stopsOnFailure() {
    return cadence.onFailure() == OnFailure.STOP;
  }

  /** Returns whether the run that is due takes place; if not, moves on to the next due time. */
  boolean begin(long now) {
    long behind = cadence.fixedRate() ? (now - due) / period : 0;
    // Not twice in a row, or a task on a machine that is always a period late would never run.
    justSkipped = behind > 0 && cadence.onMissed() == OnMissed.SKIP && !justSkipped;
    if (justSkipped) {
      leaveOut(behind + 1);
      return false;
    }
    if (behind > 0 && cadence.onMissed() != OnMissed.CATCH_UP) {
      leaveOut(behind);
    }
    runs++;
    return true;
  }

  /** Moves on to the next due time, after a run. */
  void end(long now, boolean failed) {
    boolean backsOff = failed && cadence.onFailure() == OnFailure.BACK_OFF;
    doublings = backsOff ? Math.min(doublings + 1, MOST_DOUBLINGS) : 0;
    if (backsOff || !cadence.fixedRate()) {
      due = periodsAfter(now, 1L << doublings);
      return;
    }
    due = periodsAfter(due, 1);
    if (cadence.onMissed() == OnMissed.SKIP && due < now) {
      leaveOut((now - due - 1) / period + 1);
    }
  }

  private void leaveOut(long count) {
    missed += count;
    due = periodsAfter(due, count);
  }

  private long periodsAfter(long time, long count) {
    return TimeBase.plus(time, LongMath.saturatedMultiply(period, count));
  }
}
