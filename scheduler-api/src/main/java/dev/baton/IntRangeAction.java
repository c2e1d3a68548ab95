package dev.baton;

/** A loop body that runs a sub-range itself: never empty, and with {@code to} left out. */
@FunctionalInterface
public interface IntRangeAction {
  void run(int from, int to) throws Exception;
}
