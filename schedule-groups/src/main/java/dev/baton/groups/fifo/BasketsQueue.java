package dev.baton.groups.fifo;

import dev.baton.internal.Spin;
import org.jspecify.annotations.Nullable;

/**
 * Hoffman, Shalev and Shavit's baskets queue (2007). Enqueuers that race for the same last node
 * overlap in time, so any order among them is first in, first out. The losers therefore insert
 * right behind that node, into the winner's basket, and do not chase the end of the list.
 *
 * <p>A dequeue marks the link to the node that it takes, which also closes a basket at that link.
 * Marked links are a prefix of the list, and the head crosses them several at a time.
 */
final class BasketsQueue extends LinkedQueue {
  private static final int HOPS = 3;

  /** Replaces the link out of a former head. Whoever meets it starts again from the head. */
  private static final Mark CUT = new Mark(null);

  /** A marked link, standing in for the paper's spare pointer bit. */
  private static final class Mark extends Node {
    final @Nullable Node taken;

    Mark(@Nullable Node taken) {
      super(null);
      this.taken = taken;
    }
  }

  private final int hops;

  BasketsQueue() {
    this(HOPS);
  }

  BasketsQueue(int hops) {
    this.hops = hops;
  }

  @Override
  public void offer(Runnable chore) {
    Node node = new Node(chore);
    while (true) {
      Node last = tail;
      if (last.next != null) {
        TAIL.compareAndSet(this, last, lastFrom(last));
      } else if (NEXT.compareAndSet(last, null, node)) {
        TAIL.compareAndSet(this, last, node);
        return;
      } else if (joinBasket(last, chore)) {
        return;
      }
    }
  }

  /** Inserts a chore right behind a node, unless a consumer has closed the basket there. */
  private static boolean joinBasket(Node before, Runnable chore) {
    Node node = new Node(chore);
    for (int losses = 0; ; ) {
      Spin.backOff(losses++);
      Node newest = before.next;
      if (newest instanceof Mark) {
        return false;
      }
      node.next = newest;
      if (NEXT.compareAndSet(before, newest, node)) {
        return true;
      }
    }
  }

  private Node lastFrom(Node start) {
    Node node = start;
    for (Node link; (link = node.next) != null; ) {
      node = link instanceof Mark mark ? cross(mark) : link;
    }
    return node;
  }

  private Node cross(Mark mark) {
    return mark.taken == null ? head : mark.taken;
  }

  @Override
  public @Nullable Runnable poll() {
    for (int losses = 0; ; ) {
      Node start = head;
      Node dummy = start;
      Node first = dummy.next;
      int crossed = 0;
      while (first instanceof Mark mark) {
        dummy = cross(mark);
        first = dummy.next;
        crossed++;
      }
      if (first == null) {
        return null;
      }
      if (NEXT.compareAndSet(dummy, first, new Mark(first))) {
        if (crossed >= hops && HEAD.compareAndSet(this, start, first)) {
          start.next = CUT;
        }
        return first.takeChore();
      }
      Spin.backOff(losses++);
    }
  }

  @Override
  public boolean isEmpty() {
    return firstUntaken() == null;
  }

  @Override
  public int size() {
    int size = 0;
    for (Node node = firstUntaken(); node != null && !(node instanceof Mark); node = node.next) {
      size++;
    }
    return size;
  }

  private @Nullable Node firstUntaken() {
    Node link = head.next;
    while (link instanceof Mark mark) {
      link = cross(mark).next;
    }
    return link;
  }
}
