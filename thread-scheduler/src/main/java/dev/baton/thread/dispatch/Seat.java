package dev.baton.thread.dispatch;

import dev.baton.groups.Search;
import dev.baton.resource.VirtualProcessor;
import org.jspecify.annotations.Nullable;

/** A virtual processor, with what the scheduler keeps for it: the baton that contexts pass on. */
public final class Seat {
  public final VirtualProcessor processor;
  public final Search search;
  public final SeatMeter meter;

  /** Whom a recall must alert. */
  public volatile @Nullable WorkerContext occupant;

  /** Set by the watcher, before it alerts the occupant, while other work waits for a turn. */
  public volatile boolean shareWanted;

  Seat(VirtualProcessor processor, Search search, SeatMeter meter) {
    this.processor = processor;
    this.search = search;
    this.meter = meter;
  }

  public boolean isRecalled() {
    return processor.isRecalled();
  }
}
