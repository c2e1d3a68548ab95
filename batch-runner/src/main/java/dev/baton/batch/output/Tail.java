package dev.baton.batch.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The last bytes of a stream. */
final class Tail {
  private static final int MOST_BYTES = 4096;

  private byte[] kept = {};
  private boolean cut;

  void append(byte[] bytes, int length) {
    int fresh = Math.min(length, MOST_BYTES);
    int old = Math.min(kept.length, MOST_BYTES - fresh);
    cut |= old + fresh < kept.length + length;
    byte[] joined = Arrays.copyOfRange(kept, kept.length - old, kept.length + fresh);
    System.arraycopy(bytes, length - fresh, joined, old, fresh);
    kept = joined;
  }

  /** The bytes as text, after three dots if there were more. */
  String text() {
    return (cut ? "..." : "") + new String(kept, UTF_8);
  }
}
