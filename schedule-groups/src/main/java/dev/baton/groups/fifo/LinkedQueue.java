package dev.baton.groups.fifo;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What the node-per-chore queues share: a list that starts at a dummy node.
 *
 * <p>Their papers tag pointers against the reuse of nodes, which a garbage collector makes
 * needless. It adds a duty instead. A dead node in the old generation keeps whatever it points to
 * from being collected, so each queue cuts the link out of a node that the head has left.
 */
abstract class LinkedQueue implements ChoreQueue {
  static final AtomicReferenceFieldUpdater<LinkedQueue, Node> HEAD =
      AtomicReferenceFieldUpdater.newUpdater(LinkedQueue.class, Node.class, "head");
  static final AtomicReferenceFieldUpdater<LinkedQueue, Node> TAIL =
      AtomicReferenceFieldUpdater.newUpdater(LinkedQueue.class, Node.class, "tail");
  static final AtomicReferenceFieldUpdater<Node, Node> NEXT =
      AtomicReferenceFieldUpdater.newUpdater(Node.class, Node.class, "next");

  volatile Node head = new Node(null);

  /** Keeps the consumers' end and the producers' end on different cache lines. */
  @SuppressWarnings("unused")
  private @Nullable Node p01, p02, p03, p04, p05, p06, p07, p08, p09, p10, p11, p12, p13, p14, p15;

  volatile Node tail = head;

  static class Node {
    /** Written before the CAS that links the node; then only by the consumer that claims it. */
    @Nullable Runnable chore;

    volatile @Nullable Node next;

    /** Used by {@link OptimisticQueue} alone. It fits into the object's alignment gap. */
    @Nullable Node previous;

    Node(@Nullable Runnable chore) {
      this.chore = chore;
    }

    /** Empties a claimed node, which stays in the list as its dummy. */
    final @Nullable Runnable takeChore() {
      Runnable taken = chore;
      chore = null;
      return taken;
    }
  }
}
