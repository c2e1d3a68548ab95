package dev.baton.batch.output;

import dev.baton.batch.BatchException;
import dev.baton.batch.process.Sink;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.system.Spool;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one attempt at a job writes. */
public final class Capture {
  /**
   * Where the bytes go.
   *
   * @param console null if they are only kept in the folder
   * @param live whether they may be printed at once
   * @param wholeLines whether the start of a line then waits for its end
   * @param folder receives them instead, as the files {@code stdout} and {@code stderr}
   * @param onLoss told at once if bytes cannot be kept
   */
  record Route(
      @Nullable Console console,
      String tag,
      BooleanSupplier live,
      boolean wholeLines,
      @Nullable Path folder,
      Consumer<BatchException> onLoss) {}

  private final Route route;
  private final byte[] tag;
  private final Channel out;
  private final Channel err;
  private final Tail errors = new Tail();
  private volatile boolean lost;
  private final AtomicInteger printing = new AtomicInteger();

  Capture(Route route, Spool.Store store) {
    this.route = route;
    tag = Bytes.encode(route.tag());
    out = new Channel("stdout", store);
    err = new Channel("stderr", store);
  }

  public Sink out() {
    return out;
  }

  public Sink err() {
    return err;
  }

  public long outputBytes() {
    return out.total;
  }

  /** Whether a sink is passing bytes on, and so takes no more. Any thread may ask. */
  public boolean isPrinting() {
    return printing.get() > 0;
  }

  /** Puts a line before what the job will print. */
  void startWith(String line) {
    byte[] bytes = Bytes.encode(line + "\n");
    if (route.console() != null) {
      out.hold(route.console(), bytes, bytes.length);
    }
  }

  /** The last few kilobytes of the standard error. */
  public String lastErrors() {
    return errors.text();
  }

  /** Call when the job has ended. Returns whether all that it wrote was kept. */
  public boolean complete() {
    out.closeCopy();
    err.closeCopy();
    return !lost;
  }

  /** Forgets the standard output that has not been printed. */
  public void dropOut() {
    out.spool.clear();
  }

  /** Forgets all that has not been printed. */
  public void drop() {
    out.spool.clear();
    err.spool.clear();
  }

  boolean isEmpty() {
    return out.spool.isEmpty() && err.spool.isEmpty();
  }

  void print(Console console) {
    synchronized (console) {
      out.print(console);
      err.print(console);
    }
  }

  private void lose(BatchException cause) {
    lost = true;
    route.onLoss().accept(cause);
  }

  private final class Channel implements Sink {
    private final Spool spool;
    private final @Nullable Path file;
    private @Nullable OutputStream copy;
    private long total;

    Channel(String name, Spool.Store store) {
      spool = new Spool(store);
      file = route.folder() == null ? null : route.folder().resolve(name);
      if (file != null) {
        try {
          // Two jobs with the same values then have a file each, and the later one's stays.
          Files.deleteIfExists(file);
          copy = Files.newOutputStream(file);
        } catch (IOException e) {
          throw new BatchException("write " + file, e);
        }
      }
    }

    @Override
    public void write(byte[] bytes, int length) {
      if (lost) {
        return;
      }
      total += length;
      if (this == err) {
        errors.append(bytes, length);
      }
      try {
        if (copy != null) {
          copy.write(bytes, 0, length);
        }
        if (route.console() != null) {
          hold(route.console(), bytes, length);
        }
      } catch (IOException e) {
        lose(new BatchException("write " + file, e));
      } catch (BatchException e) {
        lose(e);
      }
    }

    void hold(Console console, byte[] bytes, int length) {
      int lines = route.live().getAsBoolean() ? length : 0;
      while (route.wholeLines() && lines > 0 && bytes[lines - 1] != '\n') {
        lines--;
      }
      if (lines > 0) {
        spool.append(bytes, 0, lines);
        printing.incrementAndGet();
        try {
          print(console);
        } finally {
          printing.decrementAndGet();
        }
      }
      spool.append(bytes, lines, length - lines);
    }

    void print(Console console) {
      if (!spool.isEmpty()) {
        console.print(spool, this == err, tag);
        spool.clear();
      }
    }

    void closeCopy() {
      try {
        if (copy != null) {
          copy.close();
        }
      } catch (IOException e) {
        lose(new BatchException("write " + file, e));
      }
    }
  }
}
