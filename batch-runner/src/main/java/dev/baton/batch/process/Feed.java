package dev.baton.batch.process;

import java.io.IOException;

/** The bytes that a job reads on its standard input, again at each attempt. */
public interface Feed {
  long size();

  /** Copies bytes from a position before the end, and returns how many: at least one. */
  int read(long position, byte[] into, int length) throws IOException;

  /** Frees what holds the bytes. */
  void release();
}
