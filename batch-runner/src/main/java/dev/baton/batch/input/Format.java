package dev.baton.batch.input;

import dev.baton.batch.BatchException;
import dev.baton.batch.system.Bytes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * How a list or a table is written.
 *
 * @param delimiter what ends a row, or null for the end of a line
 * @param separator what stands between cells: one character, or else a regular expression
 * @param header whether the first row names the columns
 * @param csv whether it is CSV, whatever its name
 * @param skipsFirstLine whether the first line is left out, whatever it holds
 */
public record Format(
    @Nullable String delimiter,
    @Nullable String separator,
    boolean header,
    boolean csv,
    boolean skipsFirstLine) {
  public static final Format LINES = new Format(null, null, false, false);

  /** How far a table is read ahead to see what separates its cells. */
  private static final int PREVIEW_CHARACTERS = 1 << 16;

  public Format(
      @Nullable String delimiter, @Nullable String separator, boolean header, boolean csv) {
    this(delimiter, separator, header, csv, false);
  }

  /** Whether each line is cut into cells. */
  boolean isTable() {
    return separator != null || csv || (header && delimiter == null);
  }

  /** A list names files, in any bytes. In a spreadsheet's export they mean a wrong encoding. */
  boolean allowsRawBytes() {
    return !csv && !(header && isTable());
  }

  Records records(InputStream bytes, String fileName) throws IOException {
    // A file's name may begin like a byte order mark.
    BufferedReader reader =
        "\0".equals(delimiter) ? new BufferedReader(Bytes.reader(bytes)) : Text.open(bytes);
    if (skipsFirstLine) {
      skipLine(reader);
    }
    if (!isTable()) {
      return LineRecords.ofList(reader, delimiter);
    }
    boolean isCsv = csv || fileName.toLowerCase(Locale.ROOT).endsWith(".csv");
    String first = delimiter != null ? "" : firstLine(reader);
    Matcher excel = Pattern.compile("(?i)\"?sep=([^\"])\"?[,;\t]*").matcher(first);
    if (excel.matches()) {
      Records records = split(reader, excel.group(1), isCsv);
      List<String> skipped = records.next();
      while (skipped != null && String.join("", skipped).isBlank()) {
        skipped = records.next();
      }
      return records;
    }
    return split(reader, separator != null ? separator : isCsv ? csvSeparator(first) : "\t", isCsv);
  }

  private void skipLine(BufferedReader reader) throws IOException {
    if (delimiter == null) {
      reader.readLine();
      return;
    }
    StringBuilder last = new StringBuilder();
    for (int c = 0; !delimiter.contentEquals(last) && (c = reader.read()) >= 0; ) {
      last.append((char) c).delete(0, Math.max(0, last.length() - delimiter.length()));
    }
  }

  /** Spreadsheets in many locales write CSV with semicolons, and some with tabs. */
  private String csvSeparator(String firstLine) {
    char best = ',';
    int most = CsvRecords.cellsOf(firstLine, best).size();
    // A row of values may have any number of semicolons in its text; a header hardly does.
    if (header || most <= 1) {
      for (char other : new char[] {';', '\t'}) {
        int cells = CsvRecords.cellsOf(firstLine, other).size();
        if (cells > Math.max(1, most)) {
          best = other;
          most = cells;
        }
      }
    }
    return String.valueOf(best);
  }

  /** The first line that is not blank. It is left in the reader. */
  private static String firstLine(BufferedReader reader) throws IOException {
    StringBuilder line = new StringBuilder();
    reader.mark(PREVIEW_CHARACTERS);
    for (int count = 1; count < PREVIEW_CHARACTERS; count++) {
      int c = reader.read();
      if (c >= 0 && c != '\n' && c != '\r') {
        line.append((char) c);
      } else if (c >= 0 && line.toString().isBlank()) {
        line.setLength(0);
      } else {
        break;
      }
    }
    reader.reset();
    return line.toString();
  }

  private Records split(Reader reader, String between, boolean isCsv) throws IOException {
    String character =
        between.equals("\\t") ? "\t" : between.replaceFirst("^\\\\(\\p{Punct})$", "$1");
    if (character.equals("\t") && delimiter == null && !isCsv) {
      return new TsvRecords(reader, header);
    } else if (character.length() == 1
        && delimiter == null
        && " \"\r\n".indexOf(character.charAt(0)) < 0) {
      return new CsvRecords(reader, character.charAt(0));
    }
    try {
      return LineRecords.ofTable(
          reader,
          delimiter,
          Pattern.compile(character.length() == 1 ? Pattern.quote(character) : between));
    } catch (PatternSyntaxException e) {
      throw new BatchException(
          "the separator \"" + between + "\" is not a regular expression: " + e.getDescription());
    }
  }
}
