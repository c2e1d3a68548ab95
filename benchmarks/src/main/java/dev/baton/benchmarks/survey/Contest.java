package dev.baton.benchmarks.survey;

import java.util.List;
import java.util.stream.Stream;

/** One job, written once for Baton and once for the JDK. */
record Contest(String title, String peerName, Entry baton, Entry peer) {
  static final String FORK_JOIN = "ForkJoinPool";

  static final List<Contest> ALL =
      Stream.of(
              ExecutorContests.ALL,
              ForkContests.ALL,
              LoopContests.ALL,
              FlowContests.ALL,
              WaitContests.ALL)
          .flatMap(List::stream)
          .toList();

  /** The sides to time. Async mode is for tasks that are submitted, not for those that split. */
  List<Side> sides() {
    return peerName.equals(FORK_JOIN) ? List.of(Side.values()) : List.of(Side.BATON, Side.JDK);
  }

  /** One side's way of doing the job. */
  interface Entry {
    void run(Arena arena) throws Exception;
  }
}
