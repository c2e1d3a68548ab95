package dev.baton.batch.process;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Adds up the memory of each running job's processes, at intervals. The kernel's own figure for an
 * ended job is only that of its largest process, which is too little for a pipeline.
 */
public final class Meter {
  /** Looking at the processes takes at most one part in this many of one CPU's time. */
  private static final long PAUSE_FACTOR = 50;

  /** Jobs younger than this are no reason to look, so a run of quick jobs pays nothing. */
  private static final long YOUNGEST_NANOS = 50_000_000;

  private record Watched(long start, Usage usage) {}

  private final Map<Long, Watched> jobs = new ConcurrentHashMap<>();

  /** Only the thread that samples uses this. */
  private long nextSample = System.nanoTime();

  public void watch(long pid) {
    jobs.put(pid, new Watched(System.nanoTime(), Usage.NONE));
  }

  /** Forgets a child that has ended, and returns all that is known of its usage. */
  public Usage finish(Child child) {
    Watched job = jobs.remove(child.pid());
    return job == null ? child.usage() : job.usage().merge(child.usage());
  }

  /** Call it often, from one thread. */
  public void sample() {
    long now = System.nanoTime();
    if (now - nextSample < 0
        || jobs.values().stream().allMatch(job -> now - job.start() < YOUNGEST_NANOS)) {
      return;
    }
    Map<Long, List<Long>> followers = new HashMap<>();
    for (ProcessTable.Entry entry : ProcessTable.scan()) {
      long leader =
          jobs.containsKey(entry.session()) && entry.session() != entry.pid()
              ? entry.session()
              : entry.parent();
      followers.computeIfAbsent(leader, unused -> new ArrayList<>()).add(entry.pid());
    }
    for (long pid : jobs.keySet()) {
      List<Long> members = new ArrayList<>(List.of(pid));
      for (int i = 0; i < members.size(); i++) {
        members.addAll(Objects.requireNonNullElse(followers.remove(members.get(i)), List.of()));
      }
      Usage usage = ProcessTable.usageOf(members);
      jobs.computeIfPresent(
          pid, (unused, job) -> new Watched(job.start(), job.usage().merge(usage)));
    }
    nextSample = now + (System.nanoTime() - now) * PAUSE_FACTOR;
  }
}
