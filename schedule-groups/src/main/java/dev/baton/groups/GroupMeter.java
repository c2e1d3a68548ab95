package dev.baton.groups;

import dev.baton.SchedulerMetrics.Delays;
import dev.baton.internal.DelayMeter;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a schedule group's tasks. It does not refer to the group, so that its totals
 * can outlive that.
 *
 * <p>Reading the clock costs more than a dispatch, so times come from a {@link Sample} of the
 * tasks: those that a submitter's {@link Stride} picks, and the next one whenever a worker or the
 * watcher asks, so that a quiet group beside a busy one is not overlooked. Races on the plain
 * fields add or lose a sample.
 */
public final class GroupMeter {
  /** For threads that have no stride of their own, by the thread's id. Filled on need. */
  private static final @Nullable Stride[] SHARED_STRIDES = new Stride[64];

  /** Samples in the chain are this fraction of the oldest wait apart, or more. */
  private static final int AGE_PRECISION = 16;

  public final AtomicLong busyNanos = new AtomicLong();
  public final AtomicLong rejected = new AtomicLong();
  public final AtomicLong failed = new AtomicLong();
  public final AtomicLong cancelled = new AtomicLong();

  /** Tasks whose submitters are waiting for room under {@code maxQueued}. */
  public final AtomicInteger awaitingRoom = new AtomicInteger();

  private boolean sampleWanted = true;

  /** Made with the first sample, since a program may have very many groups. */
  private @Nullable Times times;

  // The ends of a chain of samples that were waiting when last seen, linked from old to new.
  private @Nullable Sample oldest;
  private @Nullable Sample newest;

  record Times(DelayMeter queued, DelayMeter running) {}

  public void askForSample() {
    if (!sampleWanted) {
      sampleWanted = true;
    }
  }

  /** Call for each task that is submitted. Nearly always returns null. */
  @SuppressWarnings("deprecation") // Thread.threadId() is newer than Java 17.
  public @Nullable Sample sample() {
    int index = (int) Thread.currentThread().getId() & (SHARED_STRIDES.length - 1);
    Stride stride = SHARED_STRIDES[index];
    if (stride == null) {
      stride = new Stride();
      SHARED_STRIDES[index] = stride;
    }
    return stride.step() || sampleWanted ? sampleAfterStep(stride) : null;
  }

  /** Like {@link #sample}, for a caller that has taken the step of a stride of its own. */
  public @Nullable Sample sampleAfterStep(Stride stride) {
    boolean asked = sampleWanted;
    if (asked) {
      sampleWanted = false;
    } else if (!stride.isComplete()) {
      return null;
    }
    long now = System.nanoTime();
    Sample sample = new Sample(times(), now, stride.takeWeight(now));
    link(sample);
    return sample;
  }

  private Times times() {
    Times made = times;
    if (made == null) {
      made = new Times(new DelayMeter(), new DelayMeter());
      times = made;
    }
    return made;
  }

  /**
   * Leaves out a sample that is about as old as the last. So the chain grows only with the
   * logarithm of the oldest wait, however many tasks come behind it.
   */
  private void link(Sample sample) {
    Sample first = firstWaiting();
    Sample last = newest;
    if (first == null || last == null) {
      oldest = sample;
      newest = sample;
    } else if (sample.queuedAt - last.queuedAt
        > Math.max(0, sample.queuedAt - first.queuedAt) / AGE_PRECISION) {
      // Only ever to a later time, so that racing submitters cannot close a circle.
      last.later = sample;
      oldest = first;
      newest = sample;
    }
  }

  private @Nullable Sample firstWaiting() {
    Sample sample = oldest;
    while (sample != null && !sample.waiting) {
      sample = sample.later;
    }
    return sample;
  }

  /** How long the oldest sampled task that has not begun has waited; zero if there is none. */
  public long waitingNanos(long now) {
    Sample first = firstWaiting();
    return first == null ? 0 : Math.max(0, now - first.queuedAt);
  }

  /** Call when the group is seen to be empty: a full heap can lose a task that has a sample. */
  public void forgetSamplesBefore(long time) {
    for (Sample sample = oldest;
        sample != null && sample.queuedAt - time < 0;
        sample = sample.later) {
      sample.drop();
    }
  }

  public Delays queueDelay() {
    Times made = times;
    return made == null ? Delays.none() : made.queued.read();
  }

  public Delays runTime() {
    Times made = times;
    return made == null ? Delays.none() : made.running.read();
  }

  /** Adds another's totals to this one's. */
  public void addAll(GroupMeter other) {
    busyNanos.addAndGet(other.busyNanos.get());
    rejected.addAndGet(other.rejected.get());
    failed.addAndGet(other.failed.get());
    cancelled.addAndGet(other.cancelled.get());
    Times others = other.times;
    if (others != null) {
      times().queued.addAll(others.queued);
      times().running.addAll(others.running);
    }
  }
}
