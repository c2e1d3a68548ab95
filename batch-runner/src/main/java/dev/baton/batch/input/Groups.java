package dev.baton.batch.input;

import dev.baton.batch.process.Spawner;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.template.LateValue;
import dev.baton.batch.template.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers rows for jobs, as many as are asked for and as fit in a command. */
final class Groups {
  private final Supplier<@Nullable Row> source;
  private final Grouping grouping;
  private final JobMaker maker;
  private final int longestCommand;

  /** Rows that have been read, and belong to a later job. */
  private final Deque<Row> ahead = new ArrayDeque<>();

  private int mostRows;
  private boolean sourceEnded;
  private boolean spreading;

  Groups(Supplier<@Nullable Row> source, Grouping grouping, JobMaker maker) {
    this.source = source;
    this.grouping = grouping;
    this.maker = maker;
    mostRows = Math.max(1, grouping.rows());
    longestCommand = mostRows == 1 || maker.picksValues() ? 0 : Spawner.longestCommand();
  }

  /** The next job's rows; none at the end. */
  List<Row> next() {
    List<Row> rows = new ArrayList<>();
    long length = 0;
    while (rows.size() < mostRows && length <= longestCommand && hasRow()) {
      Row row = ahead.remove();
      if (longestCommand > 0) {
        length +=
            rows.isEmpty()
                ? length(List.of(row))
                : length(List.of(row, row)) - length(List.of(row));
      }
      rows.add(row);
    }
    // The sum is only close: quoting can depend on a value's place.
    while (longestCommand > 0 && rows.size() > 1 && length(rows) > longestCommand) {
      keep(rows, rows.size() - 1 - rows.size() / 1000);
    }
    if (grouping.spread() > 1 && !spreading && !rows.isEmpty() && !hasRow()) {
      spreading = true;
      mostRows = (rows.size() - 1) / grouping.spread() + 1;
      keep(rows, mostRows);
    }
    return rows;
  }

  private void keep(List<Row> rows, int count) {
    while (rows.size() > count) {
      ahead.addFirst(rows.remove(rows.size() - 1));
    }
  }

  private int length(List<Row> rows) {
    // A placeholder that is still open grows to a number.
    return Bytes.encode(LateValue.fill(maker.command(rows), late -> "0000000000")).length;
  }

  private boolean hasRow() {
    if (ahead.isEmpty() && !sourceEnded) {
      Row row = read();
      if (row != null) {
        ahead.add(row);
      }
    }
    return !ahead.isEmpty();
  }

  private @Nullable Row read() {
    Row row = source.get();
    sourceEnded = row == null;
    while (row != null
        && !sourceEnded
        && grouping.continuesLines()
        && row.values().size() == 1
        && (row.joined().endsWith(" ") || row.joined().endsWith("\t"))) {
      Row rest = source.get();
      sourceEnded = rest == null;
      row = rest == null ? row : new Row(row.columns(), List.of(row.joined() + rest.joined()));
    }
    return row;
  }
}
