package dev.baton.batch.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which ready job starts next. Wide jobs go first, and jobs with equal demands go in order.
 * Narrower jobs fill the gaps. Once they have overtaken a job with a machine's worth of CPUs, a
 * node is kept clear for it. Not thread-safe.
 */
public final class Backlog<T> {
  /** A job and its place, which it holds until {@link #release}. */
  public record Start<T>(T job, Placement placement) {}

  /** The jobs with one demand. */
  private static final class Line<T> {
    final Deque<T> jobs = new ArrayDeque<>();
    long overtakenByCpus;
    @Nullable NodeLoad reservation;
  }

  private static final int MOST_NEAR_MISSES = 16;

  private final Placer placer;
  private final NavigableMap<Demand, Line<T>> lines = new TreeMap<>();
  private final Map<Demand, Integer> running = new TreeMap<>();
  private int size;

  public Backlog(Placer placer) {
    this.placer = placer;
  }

  /** Adds a job, whose demand must have no {@linkplain Placer#obstacle obstacle}. */
  public void add(T job, Demand demand) {
    lines.computeIfAbsent(demand, unused -> new Line<>()).jobs.add(job);
    size++;
  }

  /** Adds a job that has lost its place, ahead of the others with its demand. */
  public void putBack(T job, Demand demand) {
    lines.computeIfAbsent(demand, unused -> new Line<>()).jobs.addFirst(job);
    size++;
  }

  /** The demand of the job that has the first claim, or null if none is ready. */
  public @Nullable Demand firstDemand() {
    return lines.isEmpty() ? null : lines.firstKey();
  }

  public int size() {
    return size;
  }

  /** The next job to start, or null if none should start now. */
  public @Nullable Start<T> poll() {
    if (placer.isFull()) {
      return null;
    }
    List<Line<T>> overtaken = new ArrayList<>();
    NodeLoad reserved = null;
    int misses = 0;
    for (Map.Entry<Demand, Line<T>> entry = lines.firstEntry();
        entry != null;
        entry = next(entry.getKey(), ++misses)) {
      Line<T> line = entry.getValue();
      Placement placement = placer.place(entry.getKey(), reserved);
      if (placement != null) {
        overtaken.forEach(wider -> wider.overtakenByCpus += placement.cpus().size());
        return start(line, placement);
      }
      // A running job with the same demand will leave exactly the room that this one needs.
      if (reserved != null || running.containsKey(entry.getKey())) {
        continue;
      }
      overtaken.add(line);
      if (line.overtakenByCpus >= placer.cpuLimit()) {
        if (line.reservation == null) {
          line.reservation = placer.nodeToClear(entry.getKey());
        }
        reserved = line.reservation;
        if (reserved == null) {
          return null;
        }
      }
    }
    return null;
  }

  /** A table can give each job its own memory size. After many misses, try clearly smaller ones. */
  private Map.@Nullable Entry<Demand, Line<T>> next(Demand missed, int misses) {
    return misses <= MOST_NEAR_MISSES || missed.memory() == 0
        ? lines.higherEntry(missed)
        : lines.ceilingEntry(new Demand(missed.cpus(), missed.memory() / 8 * 7, Integer.MAX_VALUE));
  }

  private Start<T> start(Line<T> line, Placement placement) {
    T job = line.jobs.remove();
    line.overtakenByCpus = 0;
    line.reservation = null;
    if (line.jobs.isEmpty()) {
      lines.remove(placement.demand());
    }
    running.merge(placement.demand(), 1, Integer::sum);
    size--;
    return new Start<>(job, placement);
  }

  /** Frees the place of a job that has ended. */
  public void release(Placement placement) {
    placer.release(placement);
    running.computeIfPresent(placement.demand(), (demand, count) -> count == 1 ? null : count - 1);
  }
}
