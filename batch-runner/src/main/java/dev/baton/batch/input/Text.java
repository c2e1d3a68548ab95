package dev.baton.batch.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CodingErrorAction;

/** Input is UTF-8 whatever the locale, with or without a byte order mark. */
public final class Text {
  /** The longest line or cell. Linux allows a whole command only 128 KiB. */
  static final int LONGEST_VALUE = 1 << 20;

  /**
   * Stands for bytes that are not UTF-8. The decoder reads ahead, so if it threw, the error could
   * not name the line.
   */
  private static final String MALFORMED = "\uFFFF";

  private Text() {}

  /** A reader whose text must go through {@link #check}. */
  public static Reader open(InputStream bytes) throws IOException {
    Reader reader =
        new BufferedReader(
            new InputStreamReader(
                bytes,
                UTF_8
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .replaceWith(MALFORMED)));
    reader.mark(1);
    if (reader.read() != '\uFEFF') {
      reader.reset();
    }
    return reader;
  }

  /** Returns {@code value} if a command can hold it. */
  public static String check(String value, String source, long line) {
    if (value.contains(MALFORMED)) {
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
