package dev.baton.batch.journal;

import dev.baton.batch.system.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * Reads the lines that {@link Fields#encode} writes, one at a time. It works on the bytes and makes
 * text only of the fields that are asked for, because reading the journal is most of a resume.
 */
public final class Line {
  private static final int CHECKSUM_DIGITS = 8;

  private final InputStream source;
  private final CRC32 crc = new CRC32();
  private byte[] bytes = new byte[1 << 16];
  private int filled;
  private int start;
  private int end = -1;

  /** Where the tab before each field is, and after them the end of the line. */
  private int[] tabs = new int[64];

  private int size;

  public Line(InputStream source) {
    this.source = source;
  }

  /** Moves to the next line, and returns whether there is one. */
  public boolean advance() throws IOException {
    start = end + 1;
    int at = start;
    size = 0;
    while (true) {
      byte[] buffer = bytes;
      for (int limit = filled; at < limit; at++) {
        if (buffer[at] == '\t') {
          mark(at);
          size++;
        } else if (buffer[at] == '\n') {
          return endAt(at);
        }
      }
      int moved = start;
      boolean more = refill();
      at -= moved;
      if (!more) {
        return filled > 0 && endAt(at);
      }
    }
  }

  private void mark(int at) {
    if (size == tabs.length) {
      tabs = Arrays.copyOf(tabs, 2 * size);
    }
    tabs[size] = at - start;
  }

  private boolean endAt(int at) {
    end = at;
    // A file that has been through Windows has a CR here. A field's own is escaped.
    mark(at > start && bytes[at - 1] == '\r' ? at - 1 : at);
    return true;
  }

  /**
   * Moves the unfinished line to the front, and reads on. Returns false at the end of the source.
   */
  private boolean refill() throws IOException {
    filled = Math.max(0, filled - start);
    if (filled > 0) {
      System.arraycopy(bytes, start, bytes, 0, filled);
    }
    start = 0;
    if (filled == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * filled);
    }
    int count = source.read(bytes, filled, bytes.length - filled);
    filled += Math.max(0, count);
    return count >= 0;
  }

  /** Whether the checksum is right. Only then can the fields be read. */
  public boolean isIntact() {
    if (size == 0 || tabs[0] != CHECKSUM_DIGITS) {
      return false;
    }
    crc.reset();
    crc.update(bytes, start + CHECKSUM_DIGITS, tabs[size] - CHECKSUM_DIGITS);
    return hex(start, start + CHECKSUM_DIGITS) == crc.getValue();
  }

  int size() {
    return size;
  }

  /** Every field. */
  public List<String> texts() {
    return IntStream.range(0, size).mapToObj(this::text).toList();
  }

  String text(int field) {
    int from = from(field);
    String text = Bytes.decode(bytes, from, start + tabs[field + 1] - from);
    return text.indexOf('\\') < 0 ? text : Fields.unescape(text);
  }

  long number(int field) {
    int from = from(field);
    boolean negative = bytes[from] == '-';
    long value = 0;
    for (int at = negative ? from + 1 : from, to = start + tabs[field + 1]; at < to; at++) {
      value = 10 * value + (bytes[at] - '0');
    }
    return negative ? -value : value;
  }

  long hex(int field) {
    return hex(from(field), start + tabs[field + 1]);
  }

  private long hex(int from, int to) {
    long value = 0;
    for (int at = from; at < to; at++) {
      value = (value << 4) + (bytes[at] <= '9' ? bytes[at] - '0' : bytes[at] - 'a' + 10);
    }
    return value;
  }

  private int from(int field) {
    return start + tabs[Objects.checkIndex(field, size)] + 1;
  }
}
