package dev.baton.batch.process;

/** Takes what a child writes to one of its streams. */
@FunctionalInterface
public interface Sink {
  /** Takes the first {@code length} bytes. It must not throw, and must not keep the array. */
  void write(byte[] bytes, int length);
}
