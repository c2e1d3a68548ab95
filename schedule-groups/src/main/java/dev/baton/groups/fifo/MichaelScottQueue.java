package dev.baton.groups.fifo;

import dev.baton.internal.Spin;
import org.jspecify.annotations.Nullable;

/**
 * Michael and Scott's queue (1996). An enqueue links its node and then swings the tail; whoever
 * finds the tail lagging helps it forward, so the head never passes it. A node that the head has
 * left links to itself, and a thread still holding that node fails its next CAS and starts again.
 */
class MichaelScottQueue extends LinkedQueue {
  @Override
  public final void offer(Runnable chore) {
    Node node = new Node(chore);
    for (int losses = 0; ; ) {
      Node last = tail;
      Node next = last.next;
      if (next != null) {
        TAIL.compareAndSet(this, last, next);
      } else if (NEXT.compareAndSet(last, null, node)) {
        TAIL.compareAndSet(this, last, node);
        return;
      } else {
        Spin.backOff(losses++);
      }
    }
  }

  @Override
  public @Nullable Runnable poll() {
    for (int losses = 0; ; ) {
      Node dummy = head;
      Node first = dummy.next;
      if (first == null) {
        return null;
      }
      if (dummy == tail) {
        TAIL.compareAndSet(this, dummy, first);
      } else if (HEAD.compareAndSet(this, dummy, first)) {
        dummy.next = dummy;
        return first.takeChore();
      } else {
        Spin.backOff(losses++);
      }
    }
  }

  @Override
  public final boolean isEmpty() {
    return head.next == null;
  }

  @Override
  public final int size() {
    int size = 0;
    for (Node node = head, next; (next = node.next) != null && next != node; node = next) {
      size++;
    }
    return size;
  }
}
