package dev.baton.batch.output;

import dev.baton.batch.BatchException;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.system.Spool;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The run's two streams and its status line. Whoever holds its lock prints undisturbed. */
public final class Console {
  private static final String ERASE_LINE = "\r\u001b[K";
  private static final String WRAPPING_OFF = "\u001b[?7l";
  private static final String WRAPPING_ON = "\u001b[?7h";

  private final Stream out;
  private final Stream err;
  private boolean statusShown;

  public Console(OutputStream out, OutputStream err) {
    this.out = new Stream(out);
    this.err = new Stream(err);
  }

  /** Prints a spool's bytes, with {@code tag} before each line. */
  synchronized void print(Spool spool, boolean toErr, byte[] tag) {
    Stream stream = toErr ? err : out;
    try {
      eraseStatus();
      stream.tag = tag;
      stream.tagDue = true;
      spool.copyTo(stream);
      stream.flush();
    } catch (IOException e) {
      throw new BatchException("write a job's output", e);
    } finally {
      stream.tag = Stream.NO_TAG;
    }
  }

  /** Prints a line of the runner's own to the standard output. */
  public synchronized void println(String line) {
    try {
      out.print(line + "\n");
    } catch (IOException e) {
      throw new BatchException("write the output", e);
    }
  }

  /** Prints a command to the standard error. */
  synchronized void echo(String command) {
    eraseStatus();
    tell(command + "\n");
  }

  /** Tells the user something. Names and commands in it cannot steer the terminal. */
  public synchronized void note(String message) {
    tell((statusShown ? ERASE_LINE : "") + "baton: " + printable(message) + "\n");
    statusShown = false;
  }

  /** Shows a line that the next output replaces; an empty one removes it. */
  public synchronized void status(String line) {
    if (statusShown || !line.isEmpty()) {
      boolean midLine = !statusShown && (err.midLine || (out.midLine && sharesTerminal()));
      tell((midLine ? "\n" : "") + ERASE_LINE + WRAPPING_OFF + line + WRAPPING_ON);
      statusShown = !line.isEmpty();
      err.midLine = false;
      out.midLine = false;
    }
  }

  /** {@code text} on one line, with control characters and bytes that are not text spelled out. */
  public static String printable(String text) {
    StringBuilder shown = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      if (Character.isISOControl(c) || Bytes.isRaw(c)) {
        shown.append(c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\x%02x".formatted(c & 0xff));
      } else {
        shown.appendCodePoint(c);
      }
    }
    return shown.toString();
  }

  private void eraseStatus() {
    if (statusShown) {
      status("");
    }
  }

  private void tell(String text) {
    try {
      err.print(text);
    } catch (IOException e) {
      // There is nowhere left to complain, and no job's output is lost.
    }
  }

  private static boolean sharesTerminal() {
    try {
      return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
    } catch (IOException e) {
      return true;
    }
  }

  private static final class Stream extends FilterOutputStream {
    static final byte[] NO_TAG = {};

    byte[] tag = NO_TAG;
    boolean tagDue;
    boolean midLine;

    Stream(OutputStream target) {
      super(new BufferedOutputStream(target, 1 << 15));
    }

    void print(String text) throws IOException {
      byte[] bytes = Bytes.encode(text);
      write(bytes, 0, bytes.length);
      flush();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      int end = offset + length;
      while (offset < end) {
        int stop = tag.length == 0 ? end : endOfLine(bytes, offset, end);
        if (tagDue) {
          out.write(tag);
        }
        out.write(bytes, offset, stop - offset);
        midLine = bytes[stop - 1] != '\n';
        tagDue = !midLine;
        offset = stop;
      }
    }

    private static int endOfLine(byte[] bytes, int start, int end) {
      for (int i = start; i < end; i++) {
        if (bytes[i] == '\n') {
          return i + 1;
        }
      }
      return end;
    }
  }
}
