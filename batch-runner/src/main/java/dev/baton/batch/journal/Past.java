package dev.baton.batch.journal;

import dev.baton.batch.files.FileState;
import dev.baton.batch.process.Outcome.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's last attempt, as far as resuming needs it.
 *
 * @param number the low bits of its position in the input
 * @param run the runner that made the attempt; 0 for a job of a list without files
 * @param files as in {@link Evidence}
 */
public record Past(
    State state, int number, long run, long lineage, @Nullable List<FileState> files) {
  static final int NUMBER_MASK = (1 << 27) - 1;

  public boolean ranAs(long sequence) {
    return number == (sequence & NUMBER_MASK);
  }
}
