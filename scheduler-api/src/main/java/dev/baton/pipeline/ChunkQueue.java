package dev.baton.pipeline;

import org.jspecify.annotations.Nullable;

/**
 * A stage's results, in the order in which the next stage must take them. If that is the source's
 * order, a chunk has its place from before its job starts; otherwise it gets one when it is filled.
 * The run's lock guards it.
 */
final class ChunkQueue {
  private final boolean ordered;
  private @Nullable Chunk first;
  private @Nullable Chunk last;

  ChunkQueue(boolean ordered) {
    this.ordered = ordered;
  }

  /** Returns an empty chunk, for results that follow all the others. */
  Chunk reserve() {
    return reserveAfter(last);
  }

  /** Returns an empty chunk, for results that directly follow those of a chunk in the queue. */
  Chunk reserveAfter(@Nullable Chunk previous) {
    Chunk chunk = new Chunk();
    if (ordered) {
      insert(chunk, previous);
    }
    return chunk;
  }

  void fill(Chunk chunk, @Nullable Object[] items, int from, int to) {
    chunk.items = items;
    chunk.from = from;
    chunk.to = to;
    chunk.filled = true;
    if (!ordered) {
      insert(chunk, last);
    }
  }

  private void insert(Chunk chunk, @Nullable Chunk previous) {
    if (previous == null) {
      first = chunk;
    } else {
      chunk.next = previous.next;
      previous.next = chunk;
    }
    if (previous == last) {
      last = chunk;
    }
  }

  @Nullable Chunk first() {
    return first;
  }

  /** Removes and returns the first chunk if all its results have been taken. */
  @Nullable Chunk pollSpent() {
    Chunk spent = first;
    if (spent == null || !spent.filled || spent.from < spent.to) {
      return null;
    }
    first = spent.next;
    spent.next = null;
    if (first == null) {
      last = null;
    }
    return spent;
  }
}
