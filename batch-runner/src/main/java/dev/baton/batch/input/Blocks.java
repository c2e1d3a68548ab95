package dev.baton.batch.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.batch.BatchException;
import dev.baton.batch.process.Feed;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.units.Quantities;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Cuts one input into blocks of whole records, each behind the input's header. */
final class Blocks {
  private static final int WINDOW_BYTES = 1 << 13;
  private static final int LONGEST_HEADER_BYTES = 4 << 20;

  /** A regular expression takes stack for each repeat of a group, as in {@code (#.*\n)*}. */
  private static final long HEADER_STACK_BYTES = 128 << 20;

  private final Uncut input;
  private final Cutting cutting;
  private final boolean roundsUp;

  /** A record's end and the next one's start. */
  private final byte[] joint;

  private final int endLength;
  private final byte[] window;
  private final byte[] header;
  private final long size;

  /**
   * Reads the header.
   *
   * @param roundsUp whether a block ends after its size is reached, rather than before
   */
  Blocks(Uncut input, Cutting cutting, boolean roundsUp, int slots) throws IOException {
    this.input = input;
    this.cutting = cutting;
    this.roundsUp = roundsUp;
    joint = Bytes.encode(cutting.recordEnd() + cutting.recordStart());
    endLength = Bytes.encode(cutting.recordEnd()).length;
    window = new byte[WINDOW_BYTES + joint.length];
    if (cutting.skipsFirstLine()) {
      takeStart("[^\n]*\n?");
    }
    header = cutting.header() == null ? new byte[0] : takeStart(cutting.header());
    size =
        cutting.size() > 0
            ? cutting.size()
            : input.available(Long.MAX_VALUE) / (-cutting.size() * slots) + 1;
  }

  /** The next block, or null at the end. */
  @Nullable Feed next() throws IOException {
    if (input.available(1) == 0) {
      input.close();
      return null;
    }
    Feed body = input.take(findCut());
    return header.length == 0 ? body : new Headed(header, body);
  }

  private long findCut() throws IOException {
    if (joint.length == 0) {
      return input.available(size);
    } else if (cutting.records() > 0) {
      return cutAfter(0, cutting.records() * cutting.multiple());
    } else if (roundsUp) {
      return cutAfter(endLength == 0 ? size - 1 : size, 1);
    } else if (input.available(size + 1) <= size) {
      return input.available(size);
    }
    long cut = cutting.multiple() == 1 ? lastCut() : lastCutOfMultiple();
    return cut > 0 ? cut : cutAfter(0, cutting.multiple());
  }

  /** The last cut within a block's size, or 0. */
  private long lastCut() throws IOException {
    for (long last =
            Math.min(size - endLength, input.available(size + joint.length) - joint.length);
        last >= 0;
        last -= WINDOW_BYTES) {
      long first = Math.max(0, last - WINDOW_BYTES + 1);
      input.read(first, window, window.length);
      for (int at = (int) (last - first); at >= 0; at--) {
        if (isJointAt(at)) {
          return first + at + endLength;
        }
      }
    }
    return 0;
  }

  private long lastCutOfMultiple() throws IOException {
    long last = 0;
    for (long cut = cutAfter(0, cutting.multiple());
        cut <= size;
        cut = cutAfter(cut, cutting.multiple())) {
      last = cut;
    }
    return last;
  }

  private boolean isJointAt(int at) {
    return window[at] == joint[0]
        && Arrays.equals(window, at, at + joint.length, joint, 0, joint.length);
  }

  /** The position of the nth cut after {@code from}, or else of the input's end. */
  private long cutAfter(long from, long count) throws IOException {
    long position = endLength == 0 ? from + 1 : from;
    while (input.available(position + joint.length) == position + joint.length) {
      int starts = input.read(position, window, window.length) - joint.length + 1;
      int at = 0;
      while (at < starts) {
        if (!isJointAt(at)) {
          at++;
        } else if (--count == 0) {
          return position + at + endLength;
        } else {
          at += Math.max(1, endLength);
        }
      }
      position += at;
    }
    return input.available(position + joint.length);
  }

  private byte[] takeStart(String expression) throws IOException {
    Pattern pattern;
    try {
      pattern =
          Pattern.compile(new String(Bytes.encode(expression), ISO_8859_1), Pattern.UNIX_LINES);
    } catch (PatternSyntaxException e) {
      throw new BatchException(
          "the header \"" + expression + "\" is not a regular expression: " + e.getDescription());
    }
    StringBuilder start = new StringBuilder();
    Matcher match = pattern.matcher(start);
    boolean found = false;
    for (boolean more = true; more; ) {
      int count = 0;
      // The text at least doubles each time, so that matching it again and again takes linear time.
      for (int goal = Math.max(1, 2 * start.length()); count >= 0 && start.length() < goal; ) {
        count = input.read(start.length(), window, window.length);
        start.append(new String(window, 0, Math.max(0, count), ISO_8859_1));
      }
      found = matchesStart(match.reset());
      more = count >= 0 && match.hitEnd();
      if (more && start.length() >= LONGEST_HEADER_BYTES) {
        throw new BatchException(
            "the header does not end within " + Quantities.formatSize(LONGEST_HEADER_BYTES));
      }
    }
    if (!found && !start.isEmpty()) {
      throw new BatchException("the input does not start with the header that --header describes");
    }
    int length = found ? match.end() : 0;
    input.take(length).release();
    return start.substring(0, length).getBytes(ISO_8859_1);
  }

  private static boolean matchesStart(Matcher match) {
    try {
      return CompletableFuture.supplyAsync(
              match::lookingAt,
              task -> new Thread(null, task, "baton-header", HEADER_STACK_BYTES).start())
          .join();
    } catch (CompletionException e) {
      throw new BatchException(
          "the header has too many lines for its regular expression; give their number instead");
    }
  }

  private static final class Headed implements Feed {
    private final byte[] header;
    private final Feed body;

    Headed(byte[] header, Feed body) {
      this.header = header;
      this.body = body;
    }

    @Override
    public long size() {
      return header.length + body.size();
    }

    @Override
    public int read(long position, byte[] into, int length) throws IOException {
      if (position >= header.length) {
        return body.read(position - header.length, into, length);
      }
      int count = Math.min(length, header.length - (int) position);
      System.arraycopy(header, (int) position, into, 0, count);
      return count;
    }

    @Override
    public void release() {
      body.release();
    }
  }
}
