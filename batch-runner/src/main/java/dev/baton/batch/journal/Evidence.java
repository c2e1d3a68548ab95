package dev.baton.batch.journal;

import dev.baton.batch.files.FileState;
import dev.baton.batch.process.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an attempt beyond how it ended.
 *
 * @param errors the end of its standard error, if it failed
 * @param files its declared files; null in a journal of version 1, which did not record them
 */
public record Evidence(Usage usage, String errors, @Nullable List<FileState> files) {
  public static final Evidence NONE = of(List.of());
  static final Evidence UNRECORDED = new Evidence(Usage.NONE, "", null);

  public static Evidence of(List<FileState> files) {
    return new Evidence(Usage.NONE, "", files);
  }
}
