package dev.baton.batch.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.LongSupplier;

/** The jobs that wait for others. Not thread-safe. */
public final class Dependencies {
  private static final class Waiter {
    final Ticket ticket;
    int missing;
    long lineage;
    boolean dropped;

    Waiter(Ticket ticket) {
      this.ticket = ticket;
      missing = ticket.waitsFor().size();
      lineage = ticket.lineage();
    }
  }

  private final Map<Long, List<Waiter>> waitersByPrerequisite = new HashMap<>();

  /** Holds a job back if it waits for any other, and returns whether it does. */
  public boolean hold(Ticket ticket) {
    Waiter waiter = new Waiter(ticket);
    for (long id : ticket.waitsFor()) {
      waitersByPrerequisite.computeIfAbsent(id, unused -> new ArrayList<>()).add(waiter);
    }
    return waiter.missing > 0;
  }

  /** Returns the jobs that were waiting only for this one. */
  List<Ticket> succeeded(long id, LongSupplier stamp) {
    List<Ticket> ready = new ArrayList<>();
    for (Waiter waiter : take(id)) {
      waiter.lineage += stamp.getAsLong();
      if (--waiter.missing == 0) {
        ready.add(waiter.ticket.advanced(waiter.lineage, List.of()));
      }
    }
    return ready;
  }

  /** Returns the jobs that can now never run. */
  public List<Ticket> failed(long id) {
    List<Ticket> dropped = new ArrayList<>();
    Queue<Waiter> reached = new ArrayDeque<>(take(id));
    for (Waiter waiter = reached.poll(); waiter != null; waiter = reached.poll()) {
      if (!waiter.dropped) {
        waiter.dropped = true;
        dropped.add(waiter.ticket);
        reached.addAll(take(waiter.ticket.id()));
      }
    }
    return dropped;
  }

  private List<Waiter> take(long id) {
    List<Waiter> waiters = waitersByPrerequisite.remove(id);
    return waiters == null ? List.of() : waiters;
  }
}
