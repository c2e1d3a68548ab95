package dev.baton.batch.input;

import dev.baton.batch.BatchException;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.Row;
import dev.baton.batch.units.Quantities;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a list or a table. Blank rows are left out. The stream is closed at its end. */
public final class FileRows implements Rows {
  private final String name;
  private final InputStream bytes;
  private final Format format;
  private final Records records;
  private final List<String> columns;
  private boolean ended;
  private final long headerLine;
  private Gap gap = Gap.NONE;

  /** A table's first row, which is read early to check the header against. */
  private @Nullable Row first;

  /** Reads {@code bytes}, which messages call {@code name}. */
  public FileRows(String name, InputStream bytes, Format format) {
    this.name = name;
    this.bytes = bytes;
    this.format = format;
    try {
      records = format.records(bytes, name);
    } catch (IOException e) {
      throw new BatchException("read " + name, e);
    }
    columns = format.header() ? readHeader() : List.of();
    headerLine = line();
    first = format.header() ? readRow() : null;
  }

  public static FileRows open(Path file, Format format) {
    try {
      return new FileRows(FileNames.text(file), Files.newInputStream(file), format);
    } catch (IOException e) {
      throw new BatchException("read " + file, e);
    }
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public Gap gap() {
    return gap;
  }

  @Override
  public @Nullable Row next() {
    Row row = first != null ? first : readRow();
    first = null;
    return row;
  }

  private @Nullable Row readRow() {
    List<String> cells = nextCells();
    if (cells == null) {
      return null;
    } else if (!format.header()) {
      return new Row(columns, cells);
    }
    if (cells.size() < columns.size() || withoutEmptyEnd(cells).size() > columns.size()) {
      throw refusal(
          "this row has %s, but the header has %d: \"%s\". Check the separator, and that line %d is the header and not a title or a comment"
              .formatted(
                  Quantities.count(cells.size(), "cell"),
                  columns.size(),
                  String.join("\", \"", columns),
                  headerLine));
    }
    return new Row(columns, List.copyOf(cells.subList(0, columns.size())));
  }

  /** An error that cites the row last read. */
  public BatchException refusal(String reason) {
    return Text.refusal(name, line(), reason);
  }

  private List<String> readHeader() {
    List<String> cells = nextCells();
    if (cells == null) {
      throw new BatchException(name + " is empty, but should start with a header");
    }
    List<String> names = withoutEmptyEnd(cells.stream().map(String::strip).toList());
    // "#name" may well be a column's name.
    if (!names.isEmpty() && names.get(0).matches("(?s)#[#\\s].*")) {
      throw refusal(
          "\"%s\" looks like a comment, but the header must come first; delete the line or, if it is the header, its #"
              .formatted(names.get(0)));
    }
    Matcher separator = Pattern.compile("[,;\t]").matcher(String.join("", names));
    if (names.size() == 1 && separator.find()) {
      throw refusal(
          "the header \"%s\" is a single cell; if '%s' separates the cells, say so with --colsep, or with separator in a plan; if it is a title, delete the line"
              .formatted(names.get(0), separator.group().replace("\t", "\\t")));
    }
    for (String column : names) {
      if (!column.isEmpty() && names.indexOf(column) != names.lastIndexOf(column)) {
        throw refusal("two columns are named \"" + column + "\"");
      }
    }
    return names;
  }

  /** Spreadsheets pad rows with empty cells. */
  private static List<String> withoutEmptyEnd(List<String> cells) {
    int end = cells.size();
    while (end > 0 && cells.get(end - 1).isEmpty()) {
      end--;
    }
    return cells.subList(0, end);
  }

  private @Nullable List<String> nextCells() {
    gap = Gap.NONE;
    try {
      while (!ended) {
        List<String> cells = records.next();
        if (cells == null) {
          ended = true;
          bytes.close();
        } else if (holdsText(cells)) {
          return cells;
        } else {
          gap = new Gap(name, gap.rows() == 0 ? line() : gap.line(), gap.rows() + 1);
        }
      }
      return null;
    } catch (IOException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private boolean holdsText(List<String> cells) {
    boolean text = false;
    for (String cell : cells) {
      Text.check(cell, name, line(), format.allowsRawBytes());
      text |= format.delimiter() != null ? !cell.isEmpty() : !cell.isBlank();
    }
    return text;
  }

  private long line() {
    return records.line() + (format.skipsFirstLine() ? 1 : 0);
  }
}
