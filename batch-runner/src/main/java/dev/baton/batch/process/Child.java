package dev.baton.batch.process;

/** A process that has been started. */
public interface Child {
  long pid();

  /** Passes on all that it writes, and waits for it to end. Ignores interrupts. Call it once. */
  Outcome await(Sink out, Sink err);

  /** What the kernel has counted for it, once it has ended. */
  default Usage usage() {
    return Usage.NONE;
  }
}
