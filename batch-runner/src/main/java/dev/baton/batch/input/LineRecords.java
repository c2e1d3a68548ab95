package dev.baton.batch.input;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A record a line, or between NULs. Lines end with LF, CRLF or CR. */
final class LineRecords implements Records {
  private final Reader reader;
  private final boolean nulSeparated;
  private final @Nullable Pattern cellSeparator;
  private final char[] buffer = new char[8192];
  private int position;
  private int limit;
  private char previous;
  private long line;

  LineRecords(Reader reader, boolean nulSeparated, @Nullable Pattern cellSeparator) {
    this.reader = reader;
    this.nulSeparated = nulSeparated;
    this.cellSeparator = cellSeparator;
  }

  @Override
  public @Nullable List<String> next() throws IOException {
    line++;
    StringBuilder text = new StringBuilder();
    while (hasInput()) {
      char c = buffer[position++];
      boolean endsCrlf = c == '\n' && previous == '\r';
      previous = c;
      if (nulSeparated ? c != '\0' : c != '\n' && c != '\r') {
        text.append(c);
      } else if (nulSeparated || !endsCrlf) {
        return cells(text.toString());
      }
      if (text.length() > Text.LONGEST_VALUE) {
        throw new IOException("the line is longer than " + Text.LONGEST_VALUE + " characters");
      }
    }
    return text.isEmpty() ? null : cells(text.toString());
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
