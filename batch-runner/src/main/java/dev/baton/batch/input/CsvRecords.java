package dev.baton.batch.input;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Records whose cells may be quoted, as spreadsheets write them. */
final class CsvRecords implements Records {
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private long line;

  CsvRecords(Reader reader, char separator) throws IOException {
    parser =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(separator)
            .setIgnoreSurroundingSpaces(true)
            .get()
            .parse(reader);
    records = parser.iterator();
  }

  /** The cells of a text that is one record with this separator; otherwise none. */
  static List<String> cellsOf(String text, char separator) {
    try {
      Records records = new CsvRecords(new StringReader(text), separator);
      List<String> cells = records.next();
      return cells == null || records.next() != null ? List.of() : cells;
    } catch (IOException e) {
      return List.of();
    }
  }

  @Override
  public @Nullable List<String> next() throws IOException {
    line = parser.getCurrentLineNumber() + 1;
    try {
      return records.hasNext()
          ? records.next().stream().map(cell -> cell.replace("\r\n", "\n")).toList()
          : null;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public long line() {
    return line;
  }
}
