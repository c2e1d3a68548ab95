package dev.baton.thread.dispatch;

/**
 * How long one context spins before it sleeps. It spins only if that would have saved its last
 * sleep, so bursts of work meet an awake worker and a trickle burns no CPU.
 */
final class SpinBudget {
  /** About what a sleep and a wake-up on another CPU cost. */
  private static final long SPIN_NANOS = 50_000;

  /** With one CPU, whoever could end the wait cannot run during the spin. */
  private static final boolean SPINNING_CAN_PAY = Runtime.getRuntime().availableProcessors() > 1;

  private long nanos;
  private long sleepStart;

  long nanos() {
    return nanos;
  }

  void beforeSleep() {
    sleepStart = System.nanoTime();
  }

  /** Takes the time at which the waker acted, which leaves out how long waking took. */
  void afterSleep(long wokenAt) {

    nanos = SPINNING_CAN_PAY && nanos + (wokenAt - sleepStart) < SPIN_NANOS ? SPIN_NANOS : 0;
  }
}
