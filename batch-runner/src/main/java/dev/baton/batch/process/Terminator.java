package dev.baton.batch.process;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Ends process trees: TERM to every process, time to clean up, then KILL. One thread serves all the
 * trees being ended, so that each look at the process table counts for all of them.
 *
 * <p>A job's processes are found by session, by descent and by their {@link JobMark}, so its
 * daemons are found too.
 */
public final class Terminator {
  private static final long PAUSE_NANOS = 20_000_000;

  /** A process stuck in the kernel, or owned by another user, outlives even KILL. */
  private static final long KILL_PATIENCE_NANOS = 10_000_000_000L;

  private final long graceNanos;
  private final List<Tree> trees = new ArrayList<>();

  public Terminator(Duration grace) {
    graceNanos = grace.toNanos();
  }

  /**
   * Ends the given processes, their sessions, the processes that carry a wanted mark, and all their
   * descendants.
   *
   * @return completes when they have gone, with how many there were
   */
  public synchronized CompletableFuture<Integer> end(Set<Long> leaders, Predicate<JobMark> wanted) {
    Tree tree = new Tree(leaders, wanted);
    trees.add(tree);
    if (trees.size() == 1) {
      Daemons.start("baton-terminator", this::work);
    }
    return tree.ended;
  }

  private void work() {
    Map<String, List<JobMark>> marks = new HashMap<>();
    List<Tree> open = forget(Set.of());
    while (!open.isEmpty()) {
      Set<Tree> done = new HashSet<>();
      List<ProcessTable.Entry> table = ProcessTable.scan();
      for (Tree tree : open) {
        if (tree.signal(tree.membersIn(table, marks))) {
          done.add(tree);
          tree.ended.complete(tree.known.size());
        }
      }
      LockSupport.parkNanos(PAUSE_NANOS);
      open = forget(done);
    }
  }

  /** Returns the trees that are left. If none is, {@link #end} starts the next thread. */
  private synchronized List<Tree> forget(Set<Tree> done) {
    trees.removeAll(done);
    return List.copyOf(trees);
  }

  private final class Tree {
    final Set<Long> leaders;
    final Predicate<JobMark> wanted;
    final CompletableFuture<Integer> ended = new CompletableFuture<>();

    /** Everyone seen so far. A child is still remembered when its parent has died. */
    final Set<String> known = new HashSet<>();

    long warnedAt;

    Tree(Set<Long> leaders, Predicate<JobMark> wanted) {
      this.leaders = leaders;
      this.wanted = wanted;
    }

    List<ProcessTable.Entry> membersIn(
        List<ProcessTable.Entry> table, Map<String, List<JobMark>> marks) {
      Set<Long> pids = new HashSet<>(leaders);
      for (ProcessTable.Entry entry : table) {
        String identity = entry.identity();
        if (known.contains(identity)
            || marks.computeIfAbsent(identity, unused -> entry.marks()).stream().anyMatch(wanted)) {
          pids.add(entry.pid());
        }
      }
      boolean grew = !pids.isEmpty();
      while (grew) {
        grew = false;
        for (ProcessTable.Entry entry : table) {
          if (pids.contains(entry.parent()) || pids.contains(entry.session())) {
            grew |= pids.add(entry.pid());
          }
        }
      }
      return table.stream().filter(entry -> pids.contains(entry.pid())).toList();
    }

    /** Sends what is due, and returns whether the work is over. */
    boolean signal(List<ProcessTable.Entry> members) {
      if (known.isEmpty()) {
        warnedAt = System.nanoTime();
        warn(members);
      }
      members.forEach(member -> known.add(member.identity()));
      long overdue = System.nanoTime() - warnedAt - graceNanos;
      if (overdue > 0) {
        members.forEach(
            member -> ProcessHandle.of(member.pid()).ifPresent(ProcessHandle::destroyForcibly));
      }
      return members.isEmpty() || overdue > KILL_PATIENCE_NANOS;
    }

    /**
     * Sends TERM just once, so that clean-up is not itself interrupted. A signal to a group also
     * reaches the processes forked since the table was read.
     */
    private void warn(List<ProcessTable.Entry> members) {
      Set<Long> groups = new HashSet<>();
      for (ProcessTable.Entry member : members) {
        boolean leadsGroup = member.group() == member.pid() || leaders.contains(member.group());
        if (leadsGroup && Libc.isAvailable() && groups.add(member.group())) {
          Libc.kill((int) -member.group(), Libc.SIGTERM);
        }
      }
      for (ProcessTable.Entry member : members) {
        if (!groups.contains(member.group())) {
          ProcessHandle.of(member.pid()).ifPresent(ProcessHandle::destroy);
        }
      }
    }
  }
}
