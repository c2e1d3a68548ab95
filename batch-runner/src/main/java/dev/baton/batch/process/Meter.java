package dev.baton.batch.process;

import java.io.File;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Adds up the memory and CPU time of each running job's processes, at intervals. The kernel's own
 * figure for an ended job is only that of its largest process, which is too little for a pipeline.
 */
public final class Meter {
  /** Looking at the processes takes at most one part in this many of one CPU's time. */
  private static final long PAUSE_FACTOR = 50;

  /** Jobs younger than this are no reason to look, so a run of quick jobs pays nothing. */
  private static final long YOUNGEST_NANOS = 50_000_000;

  /** Enough for the 8,192 CPUs that Linux can have. */
  private static final int MASK_WORDS = 128;

  private record Watched(long start, Usage usage, List<Long> members) {}

  private final Map<Long, Watched> jobs = new ConcurrentHashMap<>();

  /** Only the thread that samples uses this. */
  private long nextSample = System.nanoTime();

  public void watch(long pid) {
    jobs.put(pid, new Watched(System.nanoTime(), Usage.NONE, List.of()));
  }

  /** Forgets a child that has ended, and returns all that is known of its usage. */
  public Usage finish(Child child) {
    Watched job = jobs.remove(child.pid());
    return job == null ? child.usage() : job.usage().merge(child.usage());
  }

  /** The CPU time of a running job, as last sampled. */
  public long cpuMillis(long pid) {
    Watched job = jobs.get(pid);
    return job == null ? 0 : Math.max(0, job.usage().cpuMillis());
  }

  /** Moves a job's threads to other CPUs, apart from any that it has pinned itself. */
  public void repin(long pid, BitSet from, BitSet to) {
    Watched job = jobs.get(pid);
    if (job == null || !Libc.isAvailable()) {
      return;
    }
    long[] wanted = to.toLongArray();
    for (long member : job.members()) {
      for (String thread :
          Objects.requireNonNullElse(new File("/proc/" + member + "/task").list(), new String[0])) {
        long[] mask = new long[MASK_WORDS];
        Libc.sched_getaffinity(Integer.parseInt(thread), (long) mask.length * Long.BYTES, mask);
        if (BitSet.valueOf(mask).equals(from)) {
          Libc.sched_setaffinity(
              Integer.parseInt(thread), (long) wanted.length * Long.BYTES, wanted);
        }
      }
    }
  }

  /** Call it often, from one thread. Returns whether the figures are now up to date. */
  public boolean sample() {
    long now = System.nanoTime();
    if (jobs.values().stream().allMatch(job -> now - job.start() < YOUNGEST_NANOS)) {
      return true;
    } else if (now - nextSample < 0) {
      return false;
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
          pid, (unused, job) -> new Watched(job.start(), job.usage().merge(usage), members));
    }
    nextSample = now + (System.nanoTime() - now) * PAUSE_FACTOR;
    return true;
  }
}
