package dev.baton.thread;

import dev.baton.groups.Search;
import dev.baton.resource.VirtualProcessor;
import org.jspecify.annotations.Nullable;

/** A virtual processor, with what the scheduler keeps for it: the baton that contexts pass on. */
final class Seat {
  final VirtualProcessor processor;
  final Search search;
  final SeatMeter meter;

  /** Whom a recall must alert. */
  volatile @Nullable WorkerContext occupant;

  /** Set by the watcher, before it alerts the occupant, while other work waits for a turn. */
  volatile boolean shareWanted;

  Seat(VirtualProcessor processor, Search search, SeatMeter meter) {
    this.processor = processor;
    this.search = search;
    this.meter = meter;
  }

  boolean isRecalled() {
    return processor.isRecalled();
  }
}
