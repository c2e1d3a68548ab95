package dev.baton.batch.input;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts text into records of cells. */
interface Records {
  /** The cells of the next record, or null at the end. */
  @Nullable List<String> next() throws IOException;

  /** The line on which the last record started. */
  long line();
}
