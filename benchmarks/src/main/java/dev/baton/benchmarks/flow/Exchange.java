package dev.baton.benchmarks.flow;

/** One way to run senders and receivers on a new channel. */
interface Exchange {
  /** Each sender sends all the elements, and each receiver takes as many. Returns their sum. */
  long run(int capacity, int pairs, Integer[] elements) throws Exception;

  default void shutDown() {}
}
