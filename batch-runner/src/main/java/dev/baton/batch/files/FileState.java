package dev.baton.batch.files;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file as a job read it or left it.
 *
 * @param path relative to the run's folder, unless it was declared absolute
 * @param size its bytes, or one of the negative constants
 * @param modified with {@code changed}, the times by which it is known again without being read
 * @param changed 0 if it could have been written again without its times changing
 * @param digest a checksum of its content
 */
public record FileState(
    Role role, String path, long size, long modified, long changed, long digest) {
  public static final long MISSING = -1;

  /** An output folder. The files in it have states of their own. */
  public static final long FOLDER = -2;

  /** A device, a pipe or a link to nothing, which is never read. */
  public static final long SPECIAL = -3;

  /** Content that nothing matches. */
  public static final long UNKNOWN = -4;

  /** What the file is to the job. The journal stores these names, so they cannot change. */
  public enum Role {
    INPUT,
    /** An output that a job brought into being, and that Baton may therefore remove. */
    CREATED,
    /** Any other output. */
    WRITTEN,
    /** An output that is absent as the job starts, so that whatever appears there is the job's. */
    PENDING
  }

  /** A state that says nothing of content or times. */
  public static FileState bare(Role role, String path, long size) {
    return new FileState(role, path, size, 0, 0, 0);
  }

  public boolean hasContentOf(FileState other) {
    return size != UNKNOWN && size == other.size && digest == other.digest;
  }

  /** The folder that holds {@code path}, or null at the top. */
  public static @Nullable String parentOf(String path) {
    int slash = path.lastIndexOf('/');
    return slash <= 0 ? null : path.substring(0, slash);
  }

  /** Whether {@code path} is one of {@code roots}, or lies inside one. */
  public static boolean isWithin(@Nullable String path, Set<String> roots) {
    while (path != null && !roots.contains(path)) {
      path = parentOf(path);
    }
    return path != null;
  }
}
