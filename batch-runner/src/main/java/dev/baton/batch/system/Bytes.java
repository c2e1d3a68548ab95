package dev.baton.batch.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Holds any bytes in a string, since file names need not be text. What is valid UTF-8 becomes its
 * characters. Each other byte becomes half of a surrogate pair, which valid text never has alone.
 */
public final class Bytes {
  private static final int RAW_BASE = 0xDC00;

  private Bytes() {}

  /** Whether a code point stands for a byte that is not part of UTF-8 text. */
  public static boolean isRaw(int codePoint) {
    return codePoint >= RAW_BASE + 0x80 && codePoint <= RAW_BASE + 0xff;
  }

  public static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  public static byte[] encode(String text) {
    if (isAscii(text)) {
      return text.getBytes(UTF_8);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int from = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      if (isRaw(text.codePointAt(at))) {
        bytes.writeBytes(text.substring(from, at).getBytes(UTF_8));
        bytes.write(text.charAt(at));
        from = at + 1;
      }
    }
    bytes.writeBytes(text.substring(from).getBytes(UTF_8));
    return bytes.toByteArray();
  }

  public static String decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }

  public static String decode(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, UTF_8);
    if (text.indexOf('\uFFFD') < 0) {
      return text;
    }
    CharBuffer decoded = CharBuffer.allocate(length);
    decode(ByteBuffer.wrap(bytes, offset, length), decoded, true);
    return decoded.flip().toString();
  }

  private static void decode(ByteBuffer bytes, CharBuffer text, boolean last) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(bytes, text, last).isError()) {
      text.put((char) (RAW_BASE + Byte.toUnsignedInt(bytes.get())));
    }
  }

  /** Decodes a stream as it comes. */
  public static Reader reader(InputStream source) {
    return new Reader() {
      private final ByteBuffer bytes = ByteBuffer.allocate(8192);
      private final CharBuffer text = CharBuffer.allocate(bytes.capacity()).flip();
      private boolean ended;

      @Override
      public int read(char[] into, int offset, int length) throws IOException {
        while (!text.hasRemaining() && !ended) {
          int count = source.read(bytes.array(), bytes.position(), bytes.remaining());
          ended = count < 0;
          decode(bytes.position(bytes.position() + Math.max(0, count)).flip(), text.clear(), ended);
          bytes.compact();
          text.flip();
        }
        int count = Math.min(length, text.remaining());
        text.get(into, offset, count);
        return count == 0 && ended ? -1 : count;
      }

      @Override
      public void close() throws IOException {
        source.close();
      }
    };
  }
}
