package dev.baton.cli.attach;

import static java.util.Comparator.comparingLong;

import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What happened between two readings: a line for each scheduler, and its groups below it. */
final class TopTable {
  private static final int LONGEST_NAME = 32;

  private static final List<String> HEADINGS =
      List.of(
          "NAME",
          "CORES",
          "WEIGHT",
          "CPU%",
          "TASKS/S",
          "BLOCKED",
          "QUEUED",
          "OLDEST",
          "DELAY",
          "RUN",
          "FAILED",
          "REJECTED");

  private final double seconds;
  private final Map<String, List<Row>> bySchedulers = new LinkedHashMap<>();

  TopTable(Reading before, Reading now) {
    seconds = (now.nanos() - before.nanos()) / 1e9;
    Map<String, Map<String, String>> earlier = new HashMap<>();
    before.rows().forEach(row -> earlier.put(keyOf(row), row));
    for (Map<String, String> row : now.rows()) {
      bySchedulers
          .computeIfAbsent(row.get(Agent.ID), unused -> new ArrayList<>())
          .add(new Row(earlier.getOrDefault(keyOf(row), Map.of()), row));
    }
  }

  private static String keyOf(Map<String, String> row) {
    return row.get(Agent.ID) + (row.containsKey(Agent.GROUP) ? "/" + row.get(Agent.GROUP) : "");
  }

  List<String> lines(int mostGroups) {
    if (bySchedulers.isEmpty()) {
      return List.of("No scheduler is open.");
    }
    List<List<String>> table = new ArrayList<>(List.of(HEADINGS));
    for (List<Row> rows : bySchedulers.values()) {
      table.add(cellsOfScheduler(rows.get(0)));
      List<Row> groups = rows.subList(1, rows.size());
      // A lone group would repeat its scheduler's line.
      if (groups.size() > 1 && mostGroups > 0) {
        groups.stream()
            .sorted(
                comparingLong((Row row) -> row.value("queuedTasks"))
                    .thenComparingLong(row -> row.rise("busyNanos"))
                    .reversed())
            .limit(mostGroups)
            .forEach(group -> table.add(cells(group, "  " + group.name(Agent.GROUP), "", "")));
        if (groups.size() > mostGroups) {
          table.add(List.of("  and " + (groups.size() - mostGroups) + " more"));
        }
      }
    }
    return align(table);
  }

  private List<String> cellsOfScheduler(Row row) {
    long most = row.value("maxConcurrency");
    return cells(
        row,
        row.name(Agent.SCHEDULER),
        row.value("activeProcessors") + "/" + (most == SchedulerPolicy.ALL ? "all" : most),
        Long.toString(row.value("blockedContexts")));
  }

  private List<String> cells(Row row, String name, String cores, String blocked) {
    return List.of(
        name,
        cores,
        Long.toString(row.value("weight")),
        Long.toString(Math.round(row.rise("busyNanos") / 1e7 / seconds)),
        Long.toString(Math.round(row.rise("queueDelay.count") / seconds)),
        blocked,
        Long.toString(row.value("queuedTasks")),
        time(row.value("waitingNanos")),
        time(row.mean("queueDelay")),
        time(row.mean("runTime")),
        Long.toString(row.value("tasksFailed")),
        Long.toString(row.value("tasksRejected")));
  }

  private static String time(long nanos) {
    if (nanos < 1_000_000) {
      return nanos == 0 ? "-" : nanos / 1_000 + "us";
    }
    return nanos < 1_000_000_000
        ? String.format(Locale.ROOT, "%.1fms", nanos / 1e6)
        : String.format(Locale.ROOT, "%.1fs", nanos / 1e9);
  }

  private static List<String> align(List<List<String>> table) {
    int[] widths = new int[HEADINGS.size()];
    for (List<String> cells : table) {
      for (int column = 0; column < cells.size(); column++) {
        widths[column] = Math.max(widths[column], cells.get(column).length());
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> cells : table) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < cells.size(); column++) {
        String padding = " ".repeat(widths[column] - cells.get(column).length());
        line.append(column == 0 ? cells.get(0) + padding : " " + padding + cells.get(column));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  /** A scheduler or a group at both readings. A count that the JVM's Baton lacks reads as zero. */
  private record Row(Map<String, String> before, Map<String, String> now) {
    /** No name that a program chose may steer the terminal. */
    String name(String key) {
      String name = now.getOrDefault(key, "").replaceAll("[\\p{Cc}\\p{Cf}]", "?");
      return name.length() <= LONGEST_NAME ? name : name.substring(0, LONGEST_NAME - 3) + "...";
    }

    long value(String count) {
      return Long.parseLong(now.getOrDefault(count, "0"));
    }

    /** A group's total falls if another group of its name has been collected. */
    long rise(String count) {
      return Math.max(0, value(count) - Long.parseLong(before.getOrDefault(count, "0")));
    }

    long mean(String times) {
      long count = rise(times + ".count");
      return count == 0 ? 0 : rise(times + ".totalNanos") / count;
    }
  }
}
