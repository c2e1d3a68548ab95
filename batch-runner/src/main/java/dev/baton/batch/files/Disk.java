package dev.baton.batch.files;

import dev.baton.batch.files.FileState.Role;
import dev.baton.batch.system.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the states of a run's files. A file is read only if its times do not settle the matter, and
 * a large one only once however many jobs name it. Thread-safe.
 */
public final class Disk {
  private static final int CHUNK_BYTES = 1 << 16;
  private static final int SMALLEST_REMEMBERED = 1 << 15;

  /**
   * A slow disk's pace, by which waiting for a file's times is weighed against reading it again.
   */
  private static final long NANOS_TO_READ_A_BYTE = 10;

  /** An input folder is listed again only after this many times as long as listing it took. */
  private static final long LISTING_LIFETIME = 50;

  /** The last look at a large file or an input folder. Its lock is held while that is read. */
  private static final class Memo {
    @Nullable FileState state;
    long expiry;
  }

  private final Path folder;
  private final BooleanSupplier stopped;
  private final Map<String, Memo> files = new ConcurrentHashMap<>();
  private final Map<String, Memo> folders = new ConcurrentHashMap<>();

  /**
   * Paths are relative to {@code folder}.
   *
   * @param stopped once true, reading a large file ends with an exception
   */
  public Disk(Path folder, BooleanSupplier stopped) {
    this.folder = folder;
    this.stopped = stopped;
  }

  Path resolve(String path) {
    return folder.resolve(FileNames.path(path));
  }

  /** The state of a file. An input folder counts as one file with all that it holds. */
  public FileState read(Role role, String path) throws IOException {
    return read(role, path, null);
  }

  /** The present state of a file, as far as is needed to compare it with an earlier one. */
  public FileState compare(FileState earlier) {
    try {
      return read(earlier.role(), earlier.path(), earlier);
    } catch (IOException e) {
      // The job then runs, and reports what is wrong with the file.
      return FileState.bare(earlier.role(), earlier.path(), FileState.UNKNOWN);
    }
  }

  /** Says that a job has written to {@code path}, so that no folder around it is as it was. */
  void written(String path) {
    for (String around = path; around != null; around = FileState.parentOf(around)) {
      folders.remove(around);
    }
  }

  private FileState read(Role role, String path, @Nullable FileState earlier) throws IOException {
    Stat stat = Stat.of(resolve(path));
    if (stat.size() == FileState.FOLDER && role == Role.INPUT) {
      return readFolder(path, earlier);
    } else if (stat.size() < 0 || (earlier != null && earlier.size() != stat.size())) {
      return FileState.bare(role, path, stat.size());
    } else if (stat.size() < SMALLEST_REMEMBERED) {
      return earlier != null && stat.hasTimesOf(earlier) ? earlier : digest(role, path, stat);
    }
    Memo memo = files.computeIfAbsent(path, unused -> new Memo());
    synchronized (memo) {
      FileState known = earlier != null && stat.hasTimesOf(earlier) ? earlier : memo.state;
      if (known == null || !stat.hasTimesOf(known)) {
        known = digest(role, path, stat);
      }
      memo.state = known;
      return new FileState(
          role, path, known.size(), known.modified(), known.changed(), known.digest());
    }
  }

  private FileState digest(Role role, String path, Stat stat) throws IOException {
    long changed = settle(stat, stat.size()) ? stat.changed() : 0;
    Checksum content = new Checksum();
    byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, Math.max(stat.size(), 64))];
    try (InputStream bytes = Files.newInputStream(resolve(path))) {
      for (int count = bytes.read(chunk); count >= 0; count = bytes.read(chunk)) {
        content.add(chunk, count);
        if (count == CHUNK_BYTES && stopped.getAsBoolean()) {
          throw new InterruptedIOException("the run was stopped");
        }
      }
    }
    return new FileState(role, path, stat.size(), stat.modified(), changed, content.value());
  }

  /**
   * Returns whether the times will vouch for what is read next. If not, the next run has to read it
   * again, so this waits where that costs less.
   */
  private static boolean settle(Stat stat, long bytes) {
    if (stat.nanosUntilSettled() > bytes * NANOS_TO_READ_A_BYTE) {
      return false;
    }
    stat.awaitSettled();
    return true;
  }

  private FileState readFolder(String path, @Nullable FileState earlier) throws IOException {
    Memo memo = folders.computeIfAbsent(path, unused -> new Memo());
    synchronized (memo) {
      long start = System.nanoTime();
      FileState known = memo.state;
      if (known != null && start - memo.expiry < 0) {
        return known;
      }
      Map<String, Stat> entries = list(resolve(path));
      long lifetime = (System.nanoTime() - start) * LISTING_LIFETIME;
      known = digest(path, entries, known != null ? known : earlier);
      memo.state = known;
      memo.expiry = System.nanoTime() + lifetime;
      return known;
    }
  }

  /** A folder's size is that of its files, and a checksum of their times stands for its own. */
  private FileState digest(String path, Map<String, Stat> entries, @Nullable FileState known)
      throws IOException {
    Checksum times = new Checksum();
    Stat newest = new Stat(0, 0, 1);
    long size = 0;
    for (Map.Entry<String, Stat> entry : entries.entrySet()) {
      Stat stat = entry.getValue();
      times.add(entry.getKey(), stat.modified(), stat.changed());
      newest = stat.changed() > newest.changed() ? stat : newest;
      size += Math.max(0, stat.size());
    }
    if (known != null && new Stat(size, times.value(), newest.changed()).hasTimesOf(known)) {
      return known;
    }
    long changed = settle(newest, size) ? newest.changed() : 0;
    Checksum content = new Checksum();
    for (String name : entries.keySet()) {
      FileState file = read(Role.WRITTEN, path + "/" + name);
      content.add(name, file.size(), file.digest());
    }
    return new FileState(Role.INPUT, path, size, times.value(), changed, content.value());
  }

  /** The files under a folder, in order of their paths within it. */
  private static Map<String, Stat> list(Path root) throws IOException {
    Map<String, Stat> entries = new TreeMap<>();
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes unused)
              throws IOException {
            entries.put(FileNames.text(root.relativize(file)), Stat.of(file));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
            if (cause instanceof FileSystemLoopException || cause instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw cause;
          }
        });
    return entries;
  }
}
