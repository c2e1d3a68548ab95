package dev.baton.clients.search;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.ByteBuffersDirectory;

/**
 * Indexes as fast as an executor lets it. A task adds a hundred documents in about a millisecond,
 * but now and then goes on to write or merge segments, which takes hundreds of times as long.
 */
final class Indexer implements AutoCloseable {
  private static final int BATCH = 100;

  private final IndexWriter writer;
  private final Repeater batches;

  Indexer(Executor executor, int tasks) throws IOException {
    IndexWriterConfig config =
        new IndexWriterConfig()
            .setMergeScheduler(new SerialMergeScheduler())
            .setCommitOnClose(false);
    writer = new IndexWriter(new ByteBuffersDirectory(), config);
    batches = new Repeater(executor, tasks, this::addBatch);
  }

  long documents() {
    return batches.runs() * BATCH;
  }

  @Override
  public void close() throws IOException {
    batches.close();
    writer.close();
  }

  private void addBatch() {
    SplittableRandom random = new SplittableRandom(ThreadLocalRandom.current().nextLong());
    try {
      for (int i = 0; i < BATCH; i++) {
        writer.addDocument(Corpus.document(random));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
