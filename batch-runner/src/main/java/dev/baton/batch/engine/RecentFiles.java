package dev.baton.batch.engine;

import dev.baton.batch.files.Disk;
import dev.baton.batch.files.FileState;
import dev.baton.batch.journal.JobLog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Looks again at the files that were too new for their times to vouch for them when their job
 * ended. They are still in memory now, and the next run would have to read them from disk.
 */
final class RecentFiles {
  /** When to look: after a tick of Linux's clock, and then of a file system that counts seconds. */
  private static final long FIRST_DELAY_NANOS = 25_000_000;

  private static final long SECOND_DELAY_NANOS = 2_100_000_000;

  private record Entry(long id, List<FileState> files, long due) {}

  private final Disk disk;
  private final JobLog log;
  private final Queue<Entry> first = new ConcurrentLinkedQueue<>();
  private final Queue<Entry> second = new ArrayDeque<>();

  RecentFiles(Disk disk, JobLog log) {
    this.disk = disk;
    this.log = log;
  }

  /** Takes note of a success that has been recorded. Any thread may call this. */
  void add(long id, @Nullable List<FileState> files) {
    if (files != null && !files.isEmpty() && files.stream().anyMatch(RecentFiles::isTooNew)) {
      first.add(new Entry(id, files, System.nanoTime() + FIRST_DELAY_NANOS));
    }
  }

  private static boolean isTooNew(FileState file) {
    return file.size() >= 0 && file.changed() == 0;
  }

  /** Records the times that have become reliable. Call it from one thread. */
  void settle() {
    long now = System.nanoTime();
    while (!first.isEmpty() && first.element().due() - now <= 0) {
      Entry entry = first.remove();
      if (!record(entry)) {
        second.add(new Entry(entry.id(), entry.files(), now + SECOND_DELAY_NANOS));
      }
    }
    while (!second.isEmpty() && second.element().due() - now <= 0) {
      record(second.remove());
    }
  }

  /** Call when the last job has ended. The few files that would need seconds are left. */
  void finish() {
    if (!first.isEmpty()) {
      LockSupport.parkNanos(FIRST_DELAY_NANOS);
      settle();
    }
  }

  private boolean record(Entry entry) {
    List<FileState> files = new ArrayList<>();
    for (FileState then : entry.files()) {
      FileState now = isTooNew(then) ? disk.compare(then) : then;
      if (isTooNew(now) || (isTooNew(then) && !now.hasContentOf(then))) {
        return false;
      }
      files.add(now);
    }
    log.recordFiles(entry.id(), files);
    return true;
  }
}
