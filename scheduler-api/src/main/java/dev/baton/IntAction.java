package dev.baton;

/** The body of a loop over ints. It may throw a checked exception. */
@FunctionalInterface
public interface IntAction {
  void run(int index) throws Exception;
}
