package dev.baton.batch.input;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A record a line, or between delimiters. */
final class LineRecords implements Records {
  private Reader reader;
  private final @Nullable String delimiter;
  private boolean endsAtLoneCr;
  private final @Nullable Pattern cellSeparator;
  private final char[] buffer = new char[8192];
  private int position;
  private int limit;
  private char previous;
  private long line;

  private LineRecords(
      Reader reader,
      @Nullable String delimiter,
      boolean endsAtLoneCr,
      @Nullable Pattern cellSeparator) {
    this.reader = reader;
    this.delimiter = delimiter;
    this.endsAtLoneCr = endsAtLoneCr;
    this.cellSeparator = cellSeparator;
  }

  /** Lines end with LF or CRLF. A lone CR may be part of a file's name, unless there is no LF. */
  static Records ofList(Reader reader, @Nullable String delimiter) {
    return new LineRecords(reader, delimiter, false, null);
  }

  /** Lines end with LF, CRLF or CR. */
  static Records ofTable(
      Reader reader, @Nullable String delimiter, @Nullable Pattern cellSeparator) {
    return new LineRecords(reader, delimiter, true, cellSeparator);
  }

  @Override
  public @Nullable List<String> next() throws IOException {
    line++;
    StringBuilder text = new StringBuilder();
    while (hasInput()) {
      if (take(buffer[position++], text)) {
        return cells(text.toString());
      } else if (text.length() > Text.LONGEST_VALUE) {
        throw new IOException("the line is longer than " + Text.LONGEST_VALUE + " characters");
      }
    }
    if (line == 1 && delimiter == null && text.indexOf("\r") >= 0) {
      reader = new StringReader(text.toString());
      endsAtLoneCr = true;
      position = 0;
      limit = 0;
      line = 0;
      return next();
    }
    return text.isEmpty() ? null : cells(text.toString());
  }

  /** Adds a character to a record, and returns whether it has ended the record instead. */
  private boolean take(char c, StringBuilder text) {
    boolean endsCrlf = c == '\n' && previous == '\r';
    previous = c;
    if (delimiter != null) {
      int start = text.append(c).length() - delimiter.length();
      boolean ends = start >= 0 && text.indexOf(delimiter, start) == start;
      text.setLength(ends ? start : text.length());
      return ends;
    } else if (endsCrlf) {
      text.setLength(Math.max(0, text.length() - 1));
      return !endsAtLoneCr;
    } else if (c == '\n' || (c == '\r' && endsAtLoneCr)) {
      return true;
    }
    text.append(c);
    return false;
  }

  private boolean hasInput() throws IOException {
    if (position == limit) {
      position = 0;
      limit = reader.read(buffer);
    }
    return position < limit;
  }

  private List<String> cells(String text) {
    return cellSeparator == null
        ? List.of(text)
        : Arrays.stream(cellSeparator.split(text.replaceFirst("^ +", ""), -1))
            .map(String::strip)
            .toList();
  }

  @Override
  public long line() {
    return line;
  }
}
