package dev.baton.batch.input;

import dev.baton.batch.BatchException;
import dev.baton.batch.process.Feed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A regular file, whose blocks are read only when their jobs run. */
final class UncutFile implements Uncut {
  private final Path path;
  private final FileChannel file;
  private final long size;

  /** The blocks that are still needed, and one more until the last has been taken. */
  private final AtomicInteger users = new AtomicInteger(1);

  private long start;

  UncutFile(Path path) throws IOException {
    this.path = path;
    file = FileChannel.open(path);
    size = file.size();
  }

  @Override
  public int read(long position, byte[] into, int length) throws IOException {
    return start + position >= size ? -1 : readAt(start + position, into, length, size);
  }

  private int readAt(long position, byte[] into, int length, long end) throws IOException {
    int count =
        file.read(ByteBuffer.wrap(into, 0, (int) Math.min(length, end - position)), position);
    if (count < 0) {
      throw new IOException(path + " has become shorter");
    }
    return count;
  }

  @Override
  public long available(long most) {
    return Math.min(most, size - start);
  }

  @Override
  public Feed take(long length) {
    long first = start;
    start += length;
    users.incrementAndGet();
    return new Feed() {
      @Override
      public long size() {
        return length;
      }

      @Override
      public int read(long position, byte[] into, int most) throws IOException {
        return readAt(first + position, into, most, first + length);
      }

      @Override
      public void release() {
        close();
      }
    };
  }

  @Override
  public void close() {
    try {
      if (users.decrementAndGet() == 0) {
        file.close();
      }
    } catch (IOException e) {
      throw new BatchException("close " + path, e);
    }
  }
}
