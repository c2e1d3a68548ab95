package dev.baton.thread.dispatch;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler's sleeping workers, newest first, so that the same few stay warm and the rest retire.
 * Claiming one allocates nothing. The JDK's deque may, after it has taken the element, and a full
 * heap would then leave that worker asleep for good.
 */
final class Spares {
  private final AtomicReference<@Nullable Place> newest = new AtomicReference<>();

  /** Used once. That of a retired worker stays, empty, until the stack is down to it. */
  @SuppressWarnings("serial")
  private static final class Place extends AtomicReference<@Nullable Worker> {
    @Nullable Place older;

    Place(Worker worker) {
      super(worker);
    }
  }

  /** If this throws, the worker was not added. */
  void add(Worker worker) {
    Place place = new Place(worker);
    do {
      place.older = newest.get();
    } while (!newest.compareAndSet(place.older, place));
  }

  @Nullable Worker claim() {
    for (Place place = newest.get(); place != null; place = newest.get()) {
      Worker worker = newest.compareAndSet(place, place.older) ? place.get() : null;
      if (worker != null && place.compareAndSet(worker, null)) {
        return worker;
      }
    }
    return null;
  }

  /** Fails if someone has claimed the worker, or is about to. */
  boolean remove(Worker worker) {
    for (Place place = newest.get(); place != null; place = place.older) {
      if (place.get() == worker) {
        return place.compareAndSet(worker, null);
      }
    }
    return false;
  }

  int countUpTo(int most) {
    int count = 0;
    for (Place place = newest.get(); place != null && count < most; place = place.older) {
      count += place.get() == null ? 0 : 1;
    }
    return count;
  }
}
