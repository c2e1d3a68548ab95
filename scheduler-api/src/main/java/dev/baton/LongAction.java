package dev.baton;

/** The body of a loop over longs. It may throw a checked exception. */
@FunctionalInterface
public interface LongAction {
  void run(long index) throws Exception;
}
