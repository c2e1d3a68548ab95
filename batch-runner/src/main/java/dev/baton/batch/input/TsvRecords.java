package dev.baton.batch.input;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records in which every tab ends a cell and every line a row, so a stray quote is just text.
 * Spreadsheets and R do quote whole cells, and those quotes are taken off.
 */
final class TsvRecords implements Records {
  private final Records lines;
  private final boolean hasHeader;
  private int headerCells;
  private long line;

  TsvRecords(Reader reader, boolean hasHeader) {
    lines = LineRecords.ofTable(reader, null, null);
    this.hasHeader = hasHeader;
  }

  @Override
  public @Nullable List<String> next() throws IOException {
    List<String> text = lines.next();
    line = lines.line();
    if (text == null) {
      return null;
    }
    String row = text.get(0);
    List<String> cells =
        Arrays.stream(row.split("\t", -1)).map(cell -> unquoted(cell.strip())).toList();
    if (headerCells == 0) {
      headerCells = hasHeader && !row.isBlank() ? cells.size() : 0;
    } else if (cells.size() != headerCells && row.contains("\"")) {
      return withQuotedBreaks(row, cells);
    }
    return cells;
  }

  /** A row that does not fit the header may do so if its quotes hold tabs or line breaks. */
  private List<String> withQuotedBreaks(String row, List<String> cells) throws IOException {
    StringBuilder text = new StringBuilder(row);
    boolean open = cells.size() < headerCells && hasOddQuotes(row);
    while (open && text.length() < Text.LONGEST_VALUE) {
      List<String> more = lines.next();
      if (more == null) {
        break;
      }
      text.append('\n').append(more.get(0));
      open = !hasOddQuotes(more.get(0));
    }
    List<String> quoted = CsvRecords.cellsOf(text.toString(), '\t');
    return quoted.size() == headerCells ? quoted : cells;
  }

  private static boolean hasOddQuotes(String text) {
    return text.chars().filter(c -> c == '"').count() % 2 == 1;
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
    return line;
  }
}
