package dev.baton.batch.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * What the file system tells of a file without its being read.
 *
 * @param size as in {@link FileState}
 * @param modified nanoseconds since the epoch
 * @param changed the inode's time, which {@code cp -p} and {@code touch} cannot set back
 */
record Stat(long size, long modified, long changed) {
  static final Stat MISSING = new Stat(FileState.MISSING, 0, 0);

  private static final long SECOND = 1_000_000_000;

  /** Twice the longest tick of the clock with which Linux stamps files. */
  private static final long FINE_TICK = 20_000_000;

  private static final boolean UNIX =
      Path.of("").getFileSystem().supportedFileAttributeViews().contains("unix");
  private static final int TYPE_BITS = 0xf000;
  private static final int REGULAR_FILE = 0x8000;
  private static final int DIRECTORY = 0x4000;

  /** Follows links. */
  static Stat of(Path file) throws IOException {
    Map<String, Object> values;
    try {
      if (!UNIX) {
        // Without an inode's time, the content is always compared.
        BasicFileAttributes basic = Files.readAttributes(file, BasicFileAttributes.class);
        return new Stat(
            basic.isDirectory() ? FileState.FOLDER : basic.size(),
            basic.lastModifiedTime().to(TimeUnit.NANOSECONDS),
            0);
      }
      values = Files.readAttributes(file, "unix:mode,size,lastModifiedTime,ctime");
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException e) {
      return Files.isSymbolicLink(file) ? new Stat(FileState.SPECIAL, 0, 0) : MISSING;
    }
    long size =
        switch ((int) Objects.requireNonNull(values.get("mode")) & TYPE_BITS) {
          case REGULAR_FILE -> (long) Objects.requireNonNull(values.get("size"));
          case DIRECTORY -> FileState.FOLDER;
          default -> FileState.SPECIAL;
        };
    return new Stat(size, nanos(values, "lastModifiedTime"), nanos(values, "ctime"));
  }

  private static long nanos(Map<String, Object> values, String name) {
    return ((FileTime) Objects.requireNonNull(values.get(name))).to(TimeUnit.NANOSECONDS);
  }

  boolean hasTimesOf(FileState state) {
    return state.changed() != 0
        && changed == state.changed()
        && modified == state.modified()
        && size == state.size();
  }

  /**
   * For how much longer a write could leave the times as they are, because the file system's clock
   * has not moved on. Some count in whole seconds, or in twos.
   */
  long nanosUntilSettled() {
    long tick = changed % SECOND == 0 ? 2 * SECOND : FINE_TICK;
    return Math.max(0, Math.min(tick, changed + tick - System.currentTimeMillis() * 1_000_000));
  }

  /** Waits until any further write will show in the times. */
  void awaitSettled() {
    long end = System.nanoTime() + nanosUntilSettled();
    for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
