package dev.baton.parallel;

import dev.baton.ElementAction;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/**
 * A loop over a collection without random access. Walking one can cost more than the body does, so
 * its spliterator cuts it into pieces, and a task copies each to a list and loops over that.
 */
final class Pieces<T extends @Nullable Object> {
  // A piece is split until it is this small, or this many would cover the collection.
  private static final int SMALLEST = 1 << 12;
  private static final int MOST = 1 << 6;

  private final ElementAction<? super T> body;
  private final TaskGroup group;
  private final int size;
  private final Width width = new Width(Partitioning.AUTOMATIC, Scheduler.current());

  private Pieces(ElementAction<? super T> body, TaskGroup group, int size) {
    this.body = body;
    this.group = group;
    this.size = size;
  }

  static <T extends @Nullable Object> void forEach(
      Collection<T> elements, ElementAction<? super T> body) {
    int count = elements.size();
    if (count <= SMALLEST) {
      Elements.forEach(new ArrayList<>(elements), Partitioning.AUTOMATIC, body);
      return;
    }
    int size = Math.max(SMALLEST, count / MOST);
    Spliterator<T> whole = elements.spliterator();
    Groups.run(group -> new Pieces<T>(body, group, size).start(whole));
  }

  private void start(Spliterator<T> whole) {
    group.run(() -> width.runParts(() -> run(whole)));
  }

  private void run(Spliterator<T> whole) {
    Spliterator<T> piece = whole;
    for (Spliterator<T> front = frontOf(piece); front != null; front = frontOf(piece)) {
      // Another takes the rest and this context the front, so a linked list is read as it is used.
      Spliterator<T> rest = piece;
      width.offer(group, () -> run(rest));
      piece = front;
    }
    List<T> list = new ArrayList<>((int) Math.min(piece.estimateSize(), size));
    piece.forEachRemaining(list::add);
    Elements.forEachWithin(width, list, body);
  }

  private @Nullable Spliterator<T> frontOf(Spliterator<T> piece) {
    return piece.estimateSize() > size ? piece.trySplit() : null;
  }
}
