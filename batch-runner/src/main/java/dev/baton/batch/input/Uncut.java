package dev.baton.batch.input;

import dev.baton.batch.process.Feed;
import java.io.IOException;

/** The part of an input that has not yet gone to a job. Positions count from its start. */
interface Uncut {
  /** Copies bytes, waiting for at least one, and returns how many; -1 at the end of the input. */
  int read(long position, byte[] into, int length) throws IOException;

  /** How many bytes there are, counting no further than {@code most}. */
  long available(long most) throws IOException;

  /** Takes the first bytes away. */
  Feed take(long length) throws IOException;

  /** Call when every block has been taken. */
  void close() throws IOException;
}
