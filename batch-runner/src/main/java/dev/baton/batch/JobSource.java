package dev.baton.batch;

import org.jspecify.annotations.Nullable;

/**
 * Independent jobs, read as they are needed. There may be more than fit in memory. Jobs that read
 * each other's outputs are refused: only a {@link JobGraph} can order them.
 */
public interface JobSource {
  long UNKNOWN_SIZE = -1;

  /**
   * The next job, or null at the end. May block.
   *
   * @throws BatchException if the input is bad; the jobs before that point still run
   */
  @Nullable Job next();

  /** How many jobs there are in all, or {@link #UNKNOWN_SIZE}. */
  default long size() {
    return UNKNOWN_SIZE;
  }
}
