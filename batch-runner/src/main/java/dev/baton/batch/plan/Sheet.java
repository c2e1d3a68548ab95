package dev.baton.batch.plan;

import dev.baton.batch.input.FileRows;
import dev.baton.batch.input.Format;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table that jobs are expanded over.
 *
 * @param labels what tells each row's job from the others in its name
 */
record Sheet(Path file, List<String> columns, List<Row> rows, List<String> labels) {
  /** The tables of one plan, each read once. */
  static final class Shelf {
    private final Map<Path, Sheet> sheets = new HashMap<>();

    /** The table that a job's section names, if it names one. */
    @Nullable Sheet sheetOf(Section job) {
      String table = job.text("table");
      String separator = job.text("separator");
      if (table == null) {
        if (separator != null) {
          throw job.refusal("separator", "separator needs a table");
        }
        return null;
      }
      Path file = job.file().resolveSibling(FileNames.path(table)).normalize();
      return job.citing("table", () -> sheets.computeIfAbsent(file, key -> read(file, separator)));
    }
  }

  private static Sheet read(Path file, @Nullable String separator) {
    FileRows source = FileRows.open(file, new Format(null, separator, true, false));
    List<Row> rows = new ArrayList<>();
    for (Row row = source.next(); row != null; row = source.next()) {
      if (rows.size() == PlanReader.MOST_JOBS) {
        throw source.refusal("a plan can have at most " + PlanReader.MOST_JOBS + " jobs");
      }
      rows.add(row);
    }
    return new Sheet(file, source.columns(), rows, labels(rows));
  }

  /** The first cell; the whole row where that repeats; and a number where that repeats too. */
  private static List<String> labels(List<Row> rows) {
    Map<String, Integer> firstCells = new HashMap<>();
    rows.forEach(row -> firstCells.merge(row.values().get(0), 1, Integer::sum));
    Map<String, Integer> used = new HashMap<>();
    List<String> labels = new ArrayList<>();
    for (Row row : rows) {
      String first = row.values().get(0);
      String label = firstCells.getOrDefault(first, 0) == 1 ? first : row.joined();
      int occurrence = used.merge(label, 1, Integer::sum);
      labels.add(occurrence == 1 ? label : label + " #" + occurrence);
    }
    return labels;
  }
}
