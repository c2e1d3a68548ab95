package dev.baton.cli.trace;

import java.io.PrintWriter;
import java.util.LongSummaryStatistics;

/** What {@code baton trace} prints about a recording. */
final class Findings {
  final Ranking contention = new Ranking("Worst contention", LongSummaryStatistics::getSum);
  final Ranking waits = new Ranking("Longest other waits", LongSummaryStatistics::getSum);
  final Ranking workersParks =
      new Ranking("Longest waits of workers in the JDK", LongSummaryStatistics::getSum);

  /** Apart from the workers', which a program's idle threads would otherwise outweigh. */
  final Ranking otherParks =
      new Ranking("Longest waits of other threads in the JDK", LongSummaryStatistics::getSum);

  final Ranking delays = new Ranking("Worst queue delays", LongSummaryStatistics::getMax);

  /** Stands in for the delays when chores were not recorded. */
  final Ranking sampledDelays =
      new Ranking("Worst queue delays (samples of 1 ms or more)", LongSummaryStatistics::getMax);

  void print(PrintWriter out) {
    contention.print(out);
    workersParks.print(out);
    waits.print(out);
    otherParks.print(out);
    (delays.isEmpty() ? sampledDelays : delays).print(out);
    out.flush();
  }
}
