package dev.baton.batch.system;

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

/** Bytes that wait: in memory while they are few, then in a file that has no name. */
public final class Spool {

  private static final int CHUNK_BYTES = 1 << 16;
  private static final byte[] EMPTY = {};

  /** What the spools with one purpose share. */
  public static final class Store {
    private final AtomicLong bytesInMemory = new AtomicLong();
    private final AtomicInteger files = new AtomicInteger();
    private final Path folder;
    private final String content;
    private final int mostForOne;
    private final long mostForAll;

    /**
     * Sets the limits on bytes in memory.
     *
     * @param folder for the files; null for {@code TMPDIR}
     * @param content what messages call the bytes
     */
    public Store(@Nullable Path folder, String content, int mostForOne, long mostForAll) {
      String temporary = System.getenv().getOrDefault("TMPDIR", "");
      this.folder =
          folder != null
              ? folder
              : FileNames.path(
                  temporary.isEmpty() ? System.getProperty("java.io.tmpdir") : temporary);
      this.content = content;
      this.mostForOne = mostForOne;
      this.mostForAll = Math.min(mostForAll, Runtime.getRuntime().maxMemory() / 4);
    }

    public int openFiles() {
      return files.get();
    }
  }

  private final Store store;
  private byte[] memory = EMPTY;
  private @Nullable FileChannel file;
  private long size;

  public Spool(Store store) {
    this.store = store;
  }

  public long size() {
    return size;
  }

  /** Saves copying, where the size can be foreseen. */
  public void expect(long bytes) {
    makeRoom((int) Math.min(bytes, store.mostForOne));
  }

  /** Copies bytes from a position before the end, and returns how many. */
  public int read(long position, byte[] into, int length) throws IOException {
    int count = (int) Math.min(length, size - position);
    if (file != null) {
      return file.read(ByteBuffer.wrap(into, 0, count), position);
    }
    System.arraycopy(memory, (int) position, into, 0, count);
    return count;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public void append(byte[] bytes, int offset, int length) {
    if (file == null && makeRoom((int) size + length)) {
      System.arraycopy(bytes, offset, memory, (int) size, length);
    } else {
      try {
        writeFully(file == null ? moveToFile() : file, ByteBuffer.wrap(bytes, offset, length));
      } catch (IOException e) {
        throw new BatchException(
            "hold " + store.content + " in " + store.folder + " (see TMPDIR)", e);
      }
    }
    size += length;
  }

  private boolean makeRoom(int needed) {
    if (needed <= memory.length) {
      return true;
    }
    int capacity = Math.max(needed, 2 * memory.length);
    if (needed > store.mostForOne || store.bytesInMemory.get() + capacity > store.mostForAll) {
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

  public void copyTo(OutputStream target) throws IOException {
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
  public void clear() {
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
