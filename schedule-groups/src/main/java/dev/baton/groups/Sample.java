package dev.baton.groups;

import org.jspecify.annotations.Nullable;

/** The timing of one task, which also stands for the untimed ones before it. */
public final class Sample {
  /** A chore that may carry its own sample, so that a queue must not take another. */
  public abstract static class Holder implements Runnable {
    public abstract boolean samplesItself();
  }

  public final long queuedAt;

  /** Racy: a reader that is late overstates the oldest wait for a moment. */
  boolean waiting = true;

  @Nullable Sample later;

  private final GroupMeter.Times times;
  private final int weight;
  private long begunAt;

  Sample(GroupMeter.Times times, long queuedAt, int weight) {
    this.times = times;
    this.queuedAt = queuedAt;
    this.weight = weight;
  }

  /** Records the queue delay, and returns the time. */
  public long begin() {
    waiting = false;
    begunAt = System.nanoTime();
    times.queued().add(begunAt - queuedAt, weight);
    return begunAt;
  }

  public void end() {
    times.running().add(System.nanoTime() - begunAt, weight);
  }

  /** The task is not going to begin. */
  public void drop() {
    waiting = false;
  }
}
