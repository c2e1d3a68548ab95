package dev.baton.groups.fifo;

import dev.baton.internal.Spin;
import org.jspecify.annotations.Nullable;

/**
 * Ladan-Mozes and Shavit's optimistic queue (2004). The list runs backwards: {@code next} leads
 * from the tail to older nodes, so one CAS on the tail completes an enqueue. Dequeues follow the
 * {@code previous} links, which are plain stores made after that CAS. A dequeue that finds one
 * missing mends them all from the {@code next} links, which are always right.
 */
final class OptimisticQueue extends LinkedQueue {
  @Override
  public void offer(Runnable chore) {
    Node node = new Node(chore);
    for (int losses = 0; ; ) {
      Node last = tail;
      node.next = last;
      if (TAIL.compareAndSet(this, last, node)) {
        last.previous = node;
        return;
      }
      Spin.backOff(losses++);
    }
  }

  @Override
  public @Nullable Runnable poll() {
    for (int losses = 0; ; ) {
      Node dummy = head;
      // Pairs with the CAS in offer. The plain link alone could show a node before its chore.
      Node last = tail;
      if (dummy == last) {
        return null;
      }
      Node first = dummy.previous;
      if (first == null) {
        mendLinks(last, dummy);
      } else if (HEAD.compareAndSet(this, dummy, first)) {
        first.next = null;
        dummy.previous = null;
        return first.takeChore();
      } else {
        Spin.backOff(losses++);
      }
    }
  }

  /** Stops early at a cut link, which means that the head has moved on. */
  private static void mendLinks(Node last, Node dummy) {
    for (Node node = last, older; node != dummy && (older = node.next) != null; node = older) {
      older.previous = node;
    }
  }

  @Override
  public boolean isEmpty() {
    Node dummy = head;
    return dummy == tail;
  }

  @Override
  public int size() {
    int size = 0;
    for (Node node = tail.next; node != null; node = node.next) {
      size++;
    }
    return size;
  }
}
