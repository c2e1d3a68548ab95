package dev.baton.groups;

import dev.baton.SchedulerMetrics.Delays;
import dev.baton.internal.DelayMeter;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A schedule group's busy time and queue delay. A worker or the watcher asks for a sample now and
 * then, and the next submitter times its task. Races on the plain fields add or lose a sample.
 */
public final class GroupMeter {
  private static final long NONE = 0;

  private final AtomicLong busyNanos = new AtomicLong();
  private final DelayMeter delays = new DelayMeter();
  private boolean sampleWanted = true;

  // When two sampled tasks were submitted: one that is still queued, and the latest.
  private long waitingSince = NONE;
  private long latestSample;

  public void addBusy(long nanos) {
    busyNanos.addAndGet(nanos);
  }

  public void askForSample() {
    if (!sampleWanted) {
      sampleWanted = true;
    }
  }

  public boolean wantsSample() {
    return sampleWanted;
  }

  public void sampleQueued(long now) {
    sampleWanted = false;
    latestSample = now;
    if (waitingSince == NONE) {
      waitingSince = now;
    }
  }

  public void sampleStarted(long queuedAt, long now) {
    delays.add(now - queuedAt);
    if (queuedAt == waitingSince) {
      waitingSince = latestSample - queuedAt > 0 ? latestSample : NONE;
    } else if (queuedAt == latestSample) {
      waitingSince = NONE;
    }
  }

  public long busyNanos() {
    return busyNanos.get();
  }

  public Delays queueDelay() {
    return delays.read();
  }

  /** How long some sampled task has been queued; zero if none is known to be. */
  public long waitingNanos(long now) {
    long since = waitingSince;
    return since == NONE ? 0 : Math.max(0, now - since);
  }
}
