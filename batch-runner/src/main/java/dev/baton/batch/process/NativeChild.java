package dev.baton.batch.process;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * A child that leads its own session. One thread serves both of its pipes.
 *
 * <p>It has ended when it has exited and its pipes are closed, so what a background process writes
 * late is not lost. A daemon that left the session may keep the pipes for ever, so once the session
 * is empty they no longer count.
 */
final class NativeChild implements Child {
  private static final int POLLIN = 1;
  private static final int WNOHANG = 1;
  private static final int RUSAGE_SELF = 0;
  private static final int PEAK = 4;
  private static final int CLOSED = -1;
  private static final int DAEMON_CHECK_MILLIS = 1000;

  /** Room to read into, which a thread keeps from child to child. */
  static final class Buffer {
    private static final int BYTES = 1 << 16;

    private final Memory memory = new Memory(BYTES);
    private byte[] copy = new byte[0];
  }

  private final int pid;
  private final Buffer buffer;

  /** Two {@code struct pollfd}: a descriptor, then its wanted and returned events in one int. */
  private final int[] pipes;

  /** A {@code struct rusage}: two pairs of seconds and microseconds, then the peak in KiB. */
  private final long[] counted = new long[Libc.RUSAGE_LONGS];

  private @Nullable Outcome outcome;

  NativeChild(int pid, int out, int err, Buffer buffer) {
    this.pid = pid;
    this.buffer = buffer;
    pipes = new int[] {out, POLLIN, err, POLLIN};
  }

  @Override
  public long pid() {
    return pid;
  }

  @Override
  public Outcome await(Sink out, Sink err) {
    long lastCheck = System.nanoTime();
    boolean abandoned = false;
    while (pipes[0] != CLOSED || pipes[2] != CLOSED) {
      if (Libc.poll(pipes, 2, abandoned ? 0 : DAEMON_CHECK_MILLIS) > 0) {
        serve(0, out);
        serve(2, err);
      }
      if (abandoned) {
        close(0);
        close(2);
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
    return ended;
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
      if (buffer.copy.length < count) {
        buffer.copy = new byte[Math.min(Buffer.BYTES, 2 * count)];
      }
      buffer.memory.read(0, buffer.copy, 0, count);
      sink.write(buffer.copy, count);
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
