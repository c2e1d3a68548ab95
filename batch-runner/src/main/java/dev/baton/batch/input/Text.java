package dev.baton.batch.input;

import static java.nio.charset.StandardCharsets.UTF_16;

import dev.baton.batch.BatchException;
import dev.baton.batch.system.Bytes;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Input is UTF-8 whatever the locale, unless a byte order mark says that it is UTF-16. A list may
 * also hold other {@link Bytes}, as file names do.
 */
public final class Text {
  /** The longest line or cell. Linux allows a whole command only 128 KiB. */
  static final int LONGEST_VALUE = 1 << 20;

  /**
   * Stands for UTF-16 that is not valid. It is half of a surrogate pair, which valid input never
   * has alone. The decoder reads ahead, so if it threw, the error could not name the line.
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
    InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), bytes);
    BufferedReader reader =
        new BufferedReader(
            wide
                ? new InputStreamReader(
                    whole,
                    UTF_16
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(MALFORMED)))
                : Bytes.reader(whole));
    reader.mark(1);
    if (reader.read() != ByteOrderMark.UTF_BOM) {
      reader.reset();
    }
    return reader;
  }

  /** Refuses a value that is not text, or that no command can hold. */
  public static void check(String value, String source, long line) {
    check(value, source, line, false);
  }

  static void check(String value, String source, long line, boolean allowsRawBytes) {
    if (!Bytes.isAscii(value)
        && value
            .codePoints()
            .anyMatch(c -> c == MALFORMED || (Bytes.isRaw(c) && !allowsRawBytes))) {
      throw refusal(source, line, "this is not UTF-8 text; save the file as UTF-8");
    } else if (value.indexOf('\0') >= 0) {
      throw refusal(source, line, "there is a NUL byte; use -0, or save the file as UTF-8");
    }
  }

  /** An error that cites a file and a line. */
  public static BatchException refusal(String source, long line, String reason) {
    return new BatchException(source + ":" + line + ": " + reason);
  }
}
