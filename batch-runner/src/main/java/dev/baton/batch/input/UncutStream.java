package dev.baton.batch.input;

import dev.baton.batch.process.Feed;
import dev.baton.batch.system.Spool;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A stream, which is held in memory as far as the limits allow, and otherwise in temporary files.
 */
final class UncutStream implements Uncut {
  private static final int CHUNK_BYTES = 1 << 16;

  private final InputStream source;
  private final Spool.Store store;
  private final long expected;
  private final byte[] chunk = new byte[CHUNK_BYTES];
  private Spool spool;
  private boolean ended;

  /** Blocks are likely to have {@code blockSize} bytes. */
  UncutStream(InputStream source, @Nullable Path temporaryFolder, long blockSize) {
    this.source = source;
    expected = blockSize + CHUNK_BYTES;
    store = new Spool.Store(temporaryFolder, "a block of input", 16 << 20, 128 << 20);
    spool = new Spool(store);
  }

  @Override
  public int read(long position, byte[] into, int length) throws IOException {
    return available(position + 1) > position ? spool.read(position, into, length) : -1;
  }

  @Override
  public long available(long most) throws IOException {
    while (spool.size() < most && !ended) {
      int count = source.read(chunk);
      ended = count < 0;
      spool.append(chunk, 0, Math.max(0, count));
    }
    return Math.min(most, spool.size());
  }

  @Override
  public Feed take(long length) throws IOException {
    Spool taken = spool;
    spool = new Spool(store);
    spool.expect(ended ? 0 : expected);
    for (long position = length; position < taken.size(); ) {
      int count = taken.read(position, chunk, chunk.length);
      spool.append(chunk, 0, count);
      position += count;
    }
    return new Block(taken, length);
  }

  @Override
  public void close() throws IOException {
    source.close();
    spool.clear();
  }

  private record Block(Spool spool, long size) implements Feed {
    @Override
    public int read(long position, byte[] into, int length) throws IOException {
      return spool.read(position, into, (int) Math.min(length, size - position));
    }

    @Override
    public void release() {
      spool.clear();
    }
  }
}
