package dev.baton.batch.input;

import dev.baton.batch.BatchException;
import java.io.IOException;
import java.io.Reader;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * How a list or a table is written.
 *
 * @param separator what stands between cells: one character, or else a regular expression
 * @param header whether the first row names the columns
 */
public record Format(boolean nulSeparated, @Nullable String separator, boolean header) {
  public static final Format LINES = new Format(false, null, false);

  Records records(Reader reader, String fileName) throws IOException {
    String between = separator;
    if (between == null && header && !nulSeparated) {
      between = fileName.toLowerCase(Locale.ROOT).endsWith(".csv") ? "," : "\t";
    }
    if (between == null) {
      return new LineRecords(reader, nulSeparated, null);
    }
    String character =
        between.equals("\\t") ? "\t" : between.replaceFirst("^\\\\(\\p{Punct})$", "$1");
    if (character.length() == 1 && !nulSeparated && " \"\r\n".indexOf(character.charAt(0)) < 0) {
      return new CsvRecords(reader, character.charAt(0));
    }
    try {
      return new LineRecords(
          reader,
          nulSeparated,
          Pattern.compile(character.length() == 1 ? Pattern.quote(character) : between));
    } catch (PatternSyntaxException e) {
      throw new BatchException(
          "the separator \"" + between + "\" is not a regular expression: " + e.getDescription());
    }
  }
}
