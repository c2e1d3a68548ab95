package dev.baton.cli.trace;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Durations by name, of which the worst few are printed. */
final class Ranking {
  private static final int ROWS = 5;

  /** Past this many names, the better half is forgotten. */
  private static final int MOST_NAMES = 20_000;

  private final String title;
  private final ToLongFunction<LongSummaryStatistics> badness;
  private final Map<String, LongSummaryStatistics> nanos = new HashMap<>();

  Ranking(String title, ToLongFunction<LongSummaryStatistics> badness) {
    this.title = title;
    this.badness = badness;
  }

  void add(String name, Duration duration) {
    nanos.computeIfAbsent(name, unused -> new LongSummaryStatistics()).accept(duration.toNanos());
    if (nanos.size() > MOST_NAMES) {
      worstFirst().stream().skip(MOST_NAMES / 2).map(Map.Entry::getKey).forEach(nanos::remove);
    }
  }

  boolean isEmpty() {
    return nanos.isEmpty();
  }

  private List<Map.Entry<String, LongSummaryStatistics>> worstFirst() {
    return nanos.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(badness).reversed()))
        .toList();
  }

  void print(PrintWriter out) {
    if (isEmpty()) {
      out.println(title + ": none recorded");
      return;
    }
    out.println(title);
    out.printf("%12s %9s %11s %11s%n", "total ms", "count", "mean ms", "worst ms");
    for (var row : worstFirst().subList(0, Math.min(ROWS, nanos.size()))) {
      LongSummaryStatistics times = row.getValue();
      out.printf(
          Locale.ROOT,
          "%12.1f %9d %11.1f %11.1f  %s%n",
          times.getSum() / 1e6,
          times.getCount(),
          times.getAverage() / 1e6,
          times.getMax() / 1e6,
          row.getKey().replaceAll("\\p{Cc}", "?"));
    }
  }
}
