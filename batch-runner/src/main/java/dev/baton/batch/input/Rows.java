package dev.baton.batch.input;

import dev.baton.batch.system.Bytes;
import dev.baton.batch.template.Row;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of values, read once and as late as possible. */
public interface Rows {
  /** The names of the values in each row; empty if they have none. */
  List<String> columns();

  /** The next row, or null at the end. */
  @Nullable Row next();

  /** The blank rows that were left out just before the last row. */
  default Gap gap() {
    return Gap.NONE;
  }

  /** Reads all that is left. */
  default List<Row> toList() {
    List<Row> all = new ArrayList<>();
    for (Row row = next(); row != null; row = next()) {
      all.add(row);
    }
    return all;
  }

  /** These rows without those whose values are all blank. */
  default Rows withoutBlanks() {
    Rows all = this;
    return new Rows() {
      @Override
      public List<String> columns() {
        return all.columns();
      }

      @Override
      public @Nullable Row next() {
        Row row = all.next();
        while (row != null && row.joined().isBlank()) {
          row = all.next();
        }
        return row;
      }
    };
  }

  /** One row for each word; with a header, the first word names them. */
  static Rows ofWords(List<String> words, Format format) {
    if (format.separator() != null || format.csv()) {
      byte[] lines = Bytes.encode(String.join("\n", words));
      return new FileRows(
          ":::",
          new ByteArrayInputStream(lines),
          new Format(null, format.separator(), format.header(), format.csv()));
    }
    List<String> columns = format.header() && !words.isEmpty() ? List.of(words.get(0)) : List.of();
    Iterator<String> rest = words.listIterator(columns.size());
    return new Rows() {
      @Override
      public List<String> columns() {
        return columns;
      }

      @Override
      public @Nullable Row next() {
        return rest.hasNext() ? new Row(columns, List.of(rest.next())) : null;
      }
    };
  }
}
