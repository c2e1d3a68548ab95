package dev.baton.benchmarks.survey;

import java.util.List;
import java.util.stream.Stream;

/** One job, written once for Baton and once for the JDK. */
record Contest(String title, String peerName, Entry baton, Entry peer) {
  static final List<Contest> ALL =
      Stream.of(ExecutorContests.ALL, ForkContests.ALL, LoopContests.ALL, WaitContests.ALL)
          .flatMap(List::stream)
          .toList();

  /** One side's way of doing the job. */
  interface Entry {
    void run(Arena arena) throws Exception;
  }
}
