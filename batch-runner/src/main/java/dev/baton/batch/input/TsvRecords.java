package dev.baton.batch.input;

import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Records in which every tab ends a cell and every line a row, so a stray quote is just text.
 * Spreadsheets and R do quote whole cells, and those quotes are taken off.
 */
final class TsvRecords implements Records {
  private final Records lines;

  TsvRecords(Reader reader) {
    lines = new LineRecords(reader, false, Pattern.compile("\t"));
  }

  @Override
  public @Nullable List<String> next() throws IOException {
    List<String> cells = lines.next();
    return cells == null ? null : cells.stream().map(TsvRecords::unquoted).toList();
  }

  private static String unquoted(String cell) {
    if (cell.length() < 2 || !cell.startsWith("\"") || !cell.endsWith("\"")) {
      return cell;
    }
    String inside = cell.substring(1, cell.length() - 1);
    return inside.replace("\"\"", "").contains("\"") ? cell : inside.replace("\"\"", "\"");
  }

  @Override
  public long line() {
    return lines.line();
  }
}
