package dev.baton.parallel;

import dev.baton.Cancellation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a spliterator into <em>pieces</em>, in order, for one task at a time.
 *
 * <p>A source that splits in halves, as a list, a hash map or a mapped file does, is cut all at
 * once, which reads nothing. One that splits by reading a batch from its front, as an iterator
 * does, is cut a batch at a time, so that it is read only as fast as it is used.
 */
final class Splitter<T extends @Nullable Object> {
  /** Neighbouring pieces, and the estimate of their size. */
  record Cut<T extends @Nullable Object>(List<Spliterator<T>> pieces, long size) {}

  // For each virtual processor.
  private static final int FEWEST_PIECES = 2;
  private static final int MOST_PIECES = 64;

  /** The most that starting a piece is taken to cost. One of a file makes a reader and buffers. */
  private static final double PIECE_NANOS = 20_000;

  /** The JDK makes each batch of an iterator this much longer than the one before. */
  private static final int BATCH_STEP = 1024;

  /** A generous size for an element of a batch, such as a line. */
  private static final int ELEMENT_BYTES = 1024;

  private final Deque<Spliterator<T>> uncut = new ArrayDeque<>();
  private final int processors;
  private final Pace pace;

  /** How many more batches a source of unknown size may make before they could fill the heap. */
  private long batchesLeft;

  Splitter(Spliterator<T> whole, int processors, Pace pace) {
    this.pace = pace;
    this.processors = Math.max(1, processors);
    batchesLeft = Runtime.getRuntime().maxMemory() / ELEMENT_BYTES / BATCH_STEP / this.processors;
    uncut.push(whole);
  }

  boolean hasMore() {
    return !uncut.isEmpty();
  }

  /** Returns the next pieces. Call only if it {@link #hasMore}. */
  Cut<T> next() {
    List<Spliterator<T>> pieces = new ArrayList<>();
    Spliterator<T> rest = uncut.pop();
    long size = rest.estimateSize();
    Spliterator<T> front = isUnknown(size) && --batchesLeft < 0 ? readBatch(rest) : rest.trySplit();
    if (front == null) {
      pieces.add(rest);
    } else if (!isUnknown(size) && rest.estimateSize() <= size - size / 4) {
      int count = piecesFor(size);
      cut(front, count / 2, pieces);
      cut(rest, count / 2, pieces);
    } else {
      uncut.push(rest);
      if (isUnknown(front.estimateSize())) {
        uncut.push(front);
      } else {
        // Newer JDKs give a batch of an unknown source an enormous estimate.
        size = isUnknown(size) ? Math.min(front.estimateSize(), BATCH_STEP) : front.estimateSize();
        cut(front, piecesFor(size), pieces);
      }
    }
    return new Cut<>(pieces, size);
  }

  private static boolean isUnknown(long size) {
    return size == Long.MAX_VALUE;
  }

  /** Reads a batch of a fixed length. A stream's steps then run here, and so serially. */
  private @Nullable Spliterator<T> readBatch(Spliterator<T> source) {
    List<T> batch = new ArrayList<>();
    while (batch.size() < BATCH_STEP && source.tryAdvance(batch::add)) {
      Cancellation.check();
    }
    return batch.isEmpty() ? null : batch.spliterator();
  }

  /** More pieces cost more to start, and leave less of a wait for the last; this evens the two. */
  private int piecesFor(long size) {
    double nanos = pace.nanosForUnits(size);
    double each = nanos > 0 ? Math.sqrt(nanos / (2 * PIECE_NANOS * processors)) : MOST_PIECES;
    return processors * (int) Math.max(FEWEST_PIECES, Math.min(each, MOST_PIECES));
  }

  /** Goes by a count and not by sizes, since many sources only guess theirs. */
  private void cut(Spliterator<T> whole, int count, List<Spliterator<T>> pieces) {
    Spliterator<T> front = count > 1 ? whole.trySplit() : null;
    if (front == null) {
      pieces.add(whole);
    } else {
      cut(front, count / 2, pieces);
      cut(whole, count - count / 2, pieces);
    }
  }
}
