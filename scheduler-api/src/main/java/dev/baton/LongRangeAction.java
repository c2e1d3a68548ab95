package dev.baton;

/** Like {@link IntRangeAction}, for longs. */
@FunctionalInterface
public interface LongRangeAction {
  void run(long from, long to) throws Exception;
}
