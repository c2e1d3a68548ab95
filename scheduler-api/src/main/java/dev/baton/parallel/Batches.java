package dev.baton.parallel;

import dev.baton.ElementAction;
import dev.baton.TaskGroup;
import dev.baton.waiting.ExecutionContext;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A loop over an iterator. A task reads a batch, offers a successor that inherits the iterator, and
 * loops over its batch. So the iterator needs no lock, and each context holds one batch at most.
 */
final class Batches<T extends @Nullable Object> {
  private static final int LARGEST = 1024;

  /** Batches shrink if they take longer, so costly elements are read only as they are needed. */
  private static final long BATCH_NANOS = 100_000;

  private final Iterator<T> iterator;
  private final ElementAction<? super T> body;
  private final TaskGroup group;
  private final Width width;
  private final int largest;

  /** A hint, on which tasks race freely. */
  private int batchSize = 1;

  private Batches(
      Iterator<T> iterator,
      Partitioning partitioning,
      ElementAction<? super T> body,
      TaskGroup group) {
    this.iterator = iterator;
    this.body = body;
    this.group = group;
    width = new Width(partitioning, ExecutionContext.current().currentHost());
    largest = partitioning.kind() == Partitioning.Kind.CONCURRENT ? 1 : LARGEST;
  }

  static <T extends @Nullable Object> void forEach(
      Iterator<T> iterator, Partitioning partitioning, ElementAction<? super T> body) {
    Groups.run(
        group -> {
          Batches<T> batches = new Batches<>(iterator, partitioning, body, group);
          group.run(() -> batches.width.runParts(batches::runBatch));
        });
  }

  /** Reads so many elements, or fewer if the iterator ends. */
  static <T extends @Nullable Object> List<T> read(Iterator<T> iterator, int size) {
    List<T> batch = new ArrayList<>(size);
    while (batch.size() < size && iterator.hasNext()) {
      batch.add(iterator.next());
    }
    return batch;
  }

  private void runBatch() {
    ExecutionContext context = ExecutionContext.current();
    long start = context.measuredNanos();
    int size = batchSize;
    List<T> batch = read(iterator, size);
    if (batch.size() == size) {
      width.offer(group, this::runBatch);
    }
    Elements.forEachWithin(width, batch, body);
    long fitting = size * BATCH_NANOS / Math.max(1, context.measuredNanos() - start);
    batchSize = (int) Math.max(1, Math.min(fitting, Math.min(2 * size, largest)));
  }
}
