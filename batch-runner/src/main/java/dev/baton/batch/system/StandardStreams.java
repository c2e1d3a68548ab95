package dev.baton.batch.system;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;

/**
 * The process's standard streams, which wait where a descriptor is non-blocking. Any program that
 * shares a pipe or a terminal can make it so, and the JDK's streams then fail with part of the
 * bytes written. A channel tells how far it came.
 */
public final class StandardStreams {
  private static final long SHORTEST_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 20_000_000;

  /** Bounds the native buffer that the JDK keeps for each thread. */
  private static final int MOST_BYTES = 1 << 16;

  private StandardStreams() {}

  public static InputStream input() {
    FileChannel channel = new FileInputStream(FileDescriptor.in).getChannel();
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer room = ByteBuffer.wrap(bytes, offset, Math.min(length, MOST_BYTES));
        for (long pause = SHORTEST_PAUSE_NANOS; ; pause = pause(pause)) {
          int count = channel.read(room);
          if (count != 0 || length == 0) {
            return count;
          }
        }
      }
    };
  }

  /** Writes to {@link FileDescriptor#out} or {@link FileDescriptor#err}. Ignores interrupts. */
  public static OutputStream output(FileDescriptor descriptor) {
    return new OutputStream() {
      private FileChannel channel = channelOf(descriptor);

      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
        boolean interrupted = false;
        long pause = SHORTEST_PAUSE_NANOS;
        try {
          while (rest.position() < offset + length) {
            try {
              rest.limit(Math.min(offset + length, rest.position() + MOST_BYTES));
              pause = channel.write(rest) > 0 ? SHORTEST_PAUSE_NANOS : pause(pause);
            } catch (ClosedChannelException e) {
              interrupted |= Thread.interrupted();
              channel = channelOf(descriptor);
            }
          }
        } finally {
          if (interrupted) {
            Thread.currentThread().interrupt();
          }
        }
      }
    };
  }

  /** An interrupt closes the channel, and must not take the descriptor with it. */
  private static FileChannel channelOf(FileDescriptor descriptor) {
    return new FileOutputStream(descriptor) {
      @Override
      public void close() {}
    }.getChannel();
  }

  /** Returns how long the next pause should be. */
  private static long pause(long nanos) {
    LockSupport.parkNanos(nanos);
    return Math.min(2 * nanos, LONGEST_PAUSE_NANOS);
  }
}
