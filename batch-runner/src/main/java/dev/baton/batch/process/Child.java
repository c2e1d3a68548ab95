package dev.baton.batch.process;

/** A process that has been started. */
public interface Child {
  /** A pipe that holds this much may be full: the kernel leaves up to half of each page unused. */
  int FULL_PIPE_BYTES = 1 << 15;

  long pid();

  /** Passes on all that it writes, and waits for it to end. Ignores interrupts. Call it once. */
  Outcome await(Sink out, Sink err);

  /** Whether it has ended, or cannot write on, until its output is read. Any thread may ask. */
  boolean awaitsReader();

  /** What the kernel has counted for it, once it has ended. */
  default Usage usage() {
    return Usage.NONE;
  }
}
