package dev.baton.batch.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Input is UTF-8 whatever the locale, unless a byte order mark says that it is UTF-16. */
public final class Text {
  /** The longest line or cell. Linux allows a whole command only 128 KiB. */
  static final int LONGEST_VALUE = 1 << 20;

  /**
   * Stands for bytes that are not text. It is half of a surrogate pair, which valid input never has
   * alone. The decoder reads ahead, so if it threw, the error could not name the line.
   */
  private static final char MALFORMED = '\uDC00';

  private Text() {}

  /** A reader whose text must go through {@link #check}. */
  public static BufferedReader open(InputStream bytes) throws IOException {
    // Given the stream itself, BOMInputStream would hold a pipe's first line back until more came.
    byte[] start = bytes.readNBytes(ByteOrderMark.UTF_16LE.length());
    boolean wide =
        BOMInputStream.builder()
            .setByteArray(start)
            .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()
            .hasBOM();
    BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(
                new SequenceInputStream(new ByteArrayInputStream(start), bytes),
                (wide ? UTF_16 : UTF_8)
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(MALFORMED))));
    reader.mark(1);
    if (reader.read() != ByteOrderMark.UTF_BOM) {
      reader.reset();
    }
    return reader;
  }

  /** Returns {@code value} if a command can hold it. */
  public static String check(String value, String source, long line) {
    if (value.indexOf(MALFORMED) >= 0 && value.codePoints().anyMatch(c -> c == MALFORMED)) {
      throw refusal(source, line, "this is not UTF-8 text; save the file as UTF-8");
    } else if (value.indexOf('\0') >= 0) {
      throw refusal(source, line, "there is a NUL byte; use -0, or save the file as UTF-8");
    }
    return value;
  }

  /** An error that cites a file and a line. */
  public static BatchException refusal(String source, long line, String reason) {
    return new BatchException(source + ":" + line + ": " + reason);
  }
}
