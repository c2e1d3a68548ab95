package dev.baton.batch.output;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.baton.batch.BatchException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bytes waiting to be printed: in memory while they are few, then in a file that has no name. */
final class Spool {
  private static final int MOST_BYTES_IN_MEMORY = 1 << 18;
  private static final int CHUNK_BYTES = 1 << 16;
  private static final byte[] EMPTY = {};

  /** What all the spools of a run share. */
  static final class Store {
    private static final long MOST_BYTES_IN_MEMORY = 16 << 20;

    private final AtomicLong bytesInMemory = new AtomicLong();
    private final AtomicInteger files = new AtomicInteger();
    private final Path folder;

    Store(Path folder) {
      this.folder = folder;
    }

    int openFiles() {
      return files.get();
    }
  }

  private final Store store;
  private byte[] memory = EMPTY;
  private @Nullable FileChannel file;
  private long size;

  Spool(Store store) {
    this.store = store;
  }

  boolean isEmpty() {
    return size == 0;
  }

  void append(byte[] bytes, int offset, int length) {
    if (file == null && makeRoom((int) size + length)) {
      System.arraycopy(bytes, offset, memory, (int) size, length);
    } else {
      try {
        writeFully(file == null ? moveToFile() : file, ByteBuffer.wrap(bytes, offset, length));
      } catch (IOException e) {
        throw new BatchException("hold a job's output in " + store.folder + " (see TMPDIR)", e);
      }
    }
    size += length;
  }

  private boolean makeRoom(int needed) {
    if (needed <= memory.length) {
      return true;
    }
    int capacity = Math.max(needed, 2 * memory.length);
    if (needed > MOST_BYTES_IN_MEMORY
        || store.bytesInMemory.get() + capacity > Store.MOST_BYTES_IN_MEMORY) {
      return false;
    }
    setMemory(Arrays.copyOf(memory, capacity));
    return true;
  }

  private void setMemory(byte[] replacement) {
    store.bytesInMemory.addAndGet(replacement.length - memory.length);
    memory = replacement;
  }

  private FileChannel moveToFile() throws IOException {
    // On Unix this unlinks the file at once, so not even kill -9 leaves it behind.
    FileChannel opened =
        FileChannel.open(
            Files.createTempFile(store.folder, "baton-", ".out"), READ, WRITE, DELETE_ON_CLOSE);
    file = opened;
    store.files.incrementAndGet();
    writeFully(opened, ByteBuffer.wrap(memory, 0, (int) size));
    setMemory(EMPTY);
    return opened;
  }

  private static void writeFully(FileChannel channel, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  void copyTo(OutputStream target) throws IOException {
    if (file == null) {
      target.write(memory, 0, (int) size);
      return;
    }
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
    for (long position = 0; file.read(chunk.clear(), position) > 0; position += chunk.position()) {
      target.write(chunk.array(), 0, chunk.position());
    }
  }

  /** Forgets the bytes, and frees what held them. */
  void clear() {
    size = 0;
    setMemory(EMPTY);
    FileChannel opened = file;
    if (opened != null) {
      file = null;
      store.files.decrementAndGet();
      try {
        opened.close();
      } catch (IOException e) {
        throw new BatchException("close a file in " + store.folder, e);
      }
    }
  }
}
