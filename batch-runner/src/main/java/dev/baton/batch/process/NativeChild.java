package dev.baton.batch.process;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A child that leads its own session. One thread serves all its pipes.
 *
 * <p>It has ended when it has exited and its pipes are closed, so what a background process writes
 * late is not lost. A daemon that left the session may keep the pipes for ever, so once the session
 * is empty they no longer count.
 */
final class NativeChild implements Child {
  private static final int POLLIN = 1;
  private static final int POLLOUT = 4;
  private static final int POLLHUP = 0x10;
  private static final int FIONREAD = 0x541B;
  private static final int F_SETFL = 4;
  private static final int O_NONBLOCK = 0x800;
  private static final int WNOHANG = 1;
  private static final int RUSAGE_SELF = 0;
  private static final int PEAK = 4;
  private static final int CLOSED = -1;
  private static final int DAEMON_CHECK_MILLIS = 1000;

  /** Room to read into and to write from, which a thread keeps from child to child. */
  static final class Buffer {
    private static final int BYTES = 1 << 16;

    private final Memory memory = new Memory(BYTES);
    private final Memory input = new Memory(BYTES);
    private byte[] copy = new byte[0];

    byte[] copy(int size) {
      if (copy.length < size) {
        copy = new byte[Math.min(BYTES, 2 * size)];
      }
      return copy;
    }
  }

  private final int pid;
  private final Buffer buffer;

  /**
   * A {@code struct pollfd} for stdout, stderr and stdin: a descriptor, then its wanted and
   * returned events in one int.
   */
  private final int[] pipes;

  /** A {@code struct rusage}: two pairs of seconds and microseconds, then the peak in KiB. */
  private final long[] counted = new long[Libc.RUSAGE_LONGS];

  private final @Nullable Feed feed;
  private long fed;

  /** The part of the buffer's input that the pipe has not yet taken. */
  private int unsentFrom;

  private int unsentTo;

  private @Nullable IOException feedFailure;
  private @Nullable Outcome outcome;

  NativeChild(int pid, int out, int err, int in, @Nullable Feed feed, Buffer buffer) {
    this.feed = feed;
    this.pid = pid;
    this.buffer = buffer;
    pipes = new int[] {out, POLLIN, err, POLLIN, in, POLLOUT};
    if (feed != null) {
      Libc.fcntl(in, F_SETFL, O_NONBLOCK);
    }
  }

  @Override
  public long pid() {
    return pid;
  }

  @Override
  public Outcome await(Sink out, Sink err) {
    long lastCheck = System.nanoTime();
    boolean abandoned = false;
    while (pipes[0] != CLOSED || pipes[2] != CLOSED || pipes[4] != CLOSED) {
      if (Libc.poll(pipes, 3, abandoned ? 0 : DAEMON_CHECK_MILLIS) > 0) {
        serve(0, out);
        serve(2, err);
        if (feed != null && pipes[5] != POLLOUT) {
          feed(feed);
        }
      }
      if (abandoned) {
        close(0);
        close(2);
        close(4);
      } else if (System.nanoTime() - lastCheck >= DAEMON_CHECK_MILLIS * 1_000_000L) {
        lastCheck = System.nanoTime();
        // One more read then takes whatever the session left in each pipe.
        abandoned = reap(WNOHANG) != null && !ProcessTable.hasSession(pid);
      }
    }
    Outcome ended = reap(0);
    while (ended == null) {
      ended = reap(0);
    }
    return feedFailure == null ? ended : Outcome.unfed(feedFailure);
  }

  @Override
  public boolean awaitsReader() {
    int[] ends = {pipes[0], POLLIN, pipes[2], POLLIN};
    Libc.poll(ends, 2, 0);
    int closed = 0;
    for (int pipe = 0; pipe < ends.length; pipe += 2) {
      int[] unread = {0};
      if (Libc.ioctl(ends[pipe], FIONREAD, unread) == 0 && unread[0] >= FULL_PIPE_BYTES) {
        return true;
      }
      closed += ends[pipe] == CLOSED || ((ends[pipe + 1] >> Short.SIZE) & POLLHUP) != 0 ? 1 : 0;
    }
    return closed == 2;
  }

  /** Writes what the pipe has room for. A child that does not read it all has not failed. */
  private void feed(Feed source) {
    try {
      if (unsentFrom == unsentTo && fed < source.size()) {
        byte[] chunk = buffer.copy(Buffer.BYTES);
        unsentFrom = 0;
        unsentTo = source.read(fed, chunk, Buffer.BYTES);
        buffer.input.write(0, chunk, 0, unsentTo);
      }
      int written =
          (int)
              Libc.write(
                  pipes[4], Pointer.nativeValue(buffer.input) + unsentFrom, unsentTo - unsentFrom);
      unsentFrom += Math.max(0, written);
      fed += Math.max(0, written);
      if (written >= 0 ? fed < source.size() : Native.getLastError() == Libc.EAGAIN) {
        return;
      }
    } catch (IOException e) {
      feedFailure = e;
    }
    close(4);
  }

  @Override
  public Usage usage() {
    // Until it ran its program the child shared this JVM's memory, and its peak includes that.
    long[] own = new long[Libc.RUSAGE_LONGS];
    Libc.getrusage(RUSAGE_SELF, own);
    return new Usage(
        (counted[0] + counted[2]) * 1000 + (counted[1] + counted[3]) / 1000,
        counted[PEAK] * 1024,
        counted[PEAK] <= own[PEAK]);
  }

  private void serve(int pipe, Sink sink) {
    if (pipes[pipe + 1] == POLLIN) {
      return;
    }
    int count = (int) Libc.read(pipes[pipe], Pointer.nativeValue(buffer.memory), Buffer.BYTES);
    if (count > 0) {
      byte[] bytes = buffer.copy(count);
      buffer.memory.read(0, bytes, 0, count);
      sink.write(bytes, count);
    } else if (count == 0 || Native.getLastError() != Libc.EINTR) {
      close(pipe);
    }
  }

  private void close(int pipe) {
    if (pipes[pipe] != CLOSED) {
      Libc.close(pipes[pipe]);
      pipes[pipe] = CLOSED;
    }
  }

  private @Nullable Outcome reap(int options) {
    if (outcome == null) {
      int[] status = {0};
      int result = Libc.wait4(pid, status, options, counted);
      if (result == pid) {
        outcome = Outcome.of((status[0] >> 8) & 0xff, status[0] & 0x7f);
      } else if (result < 0 && Native.getLastError() != Libc.EINTR) {
        outcome = Outcome.failure(255, "its exit status was lost");
      }
    }
    return outcome;
  }
}
