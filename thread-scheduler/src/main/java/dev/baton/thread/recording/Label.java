package dev.baton.thread.recording;

import java.util.concurrent.atomic.AtomicInteger;

/** A scheduler as events name it. The id tells apart those that share a name. */
public final class Label {
  private static final AtomicInteger IDS = new AtomicInteger();

  /** Short tasks on an idle scheduler take a grant each, far more than a recording should hold. */
  private static final int EVENTS_PER_WINDOW = 100;

  private static final long WINDOW_NANOS = 100_000_000;

  public final int id = IDS.incrementAndGet();
  final String name;

  // Racy, which at worst lets a few more events through.
  private long windowStart = System.nanoTime();
  private int eventsInWindow;

  public Label(String name) {
    this.name = name;
  }

  /** Whether another grant or release is within the scheduler's ration of events. */
  boolean takeRation() {
    long now = System.nanoTime();
    if (now - windowStart > WINDOW_NANOS) {
      windowStart = now;
      eventsInWindow = 0;
    }
    return eventsInWindow < EVENTS_PER_WINDOW && ++eventsInWindow > 0;
  }
}
