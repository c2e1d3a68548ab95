package dev.baton.thread.recording;

import java.util.concurrent.atomic.AtomicInteger;

/** A virtual processor as events name it. Its id is unique in the process, and never zero. */
public final class Track {
  private static final AtomicInteger IDS = new AtomicInteger();

  final int id = IDS.incrementAndGet();
  final Label scheduler;
  final int cpu;

  public Track(Label scheduler, int cpu) {
    this.scheduler = scheduler;
    this.cpu = cpu;
  }
}
