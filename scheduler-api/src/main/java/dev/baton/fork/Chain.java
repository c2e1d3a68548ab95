package dev.baton.fork;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list whose elements hold its links, so that adding or removing any of them takes no hashing and
 * no memory. An element is in one chain at most. The user guards it.
 */
final class Chain<E extends Chain.Link<E>> {
  static class Link<E extends Link<E>> {
    @Nullable Chain<E> chain;
    @Nullable E older;
    @Nullable E newer;
  }

  private @Nullable E oldest;
  private @Nullable E newest;

  boolean isEmpty() {
    return oldest == null;
  }

  void add(E element) {
    element.chain = this;
    element.older = newest;
    if (newest == null) {
      oldest = element;
    } else {
      newest.newer = element;
    }
    newest = element;
  }

  /** Does nothing if the element is not in this chain. */
  void remove(E element) {
    if (element.chain != this) {
      return;
    }
    if (element.older == null) {
      oldest = element.newer;
    } else {
      element.older.newer = element.newer;
    }
    if (element.newer == null) {
      newest = element.older;
    } else {
      element.newer.older = element.older;
    }
    element.chain = null;
    element.older = null;
    element.newer = null;
  }

  /** Removes and returns the oldest element. */
  @Nullable E poll() {
    E element = oldest;
    if (element != null) {
      remove(element);
    }
    return element;
  }

  /** Returns a copy, oldest first. */
  List<E> toList() {
    List<E> elements = new ArrayList<>();
    for (E element = oldest; element != null; element = element.newer) {
      elements.add(element);
    }
    return elements;
  }
}
