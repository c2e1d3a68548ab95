package dev.baton.groups;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Runnable contexts, oldest first, for any thread. It skips those claimed through a cache.
 *
 * <p>This is Michael and Scott's queue (PODC 1996) with the entries as its nodes, so that a full
 * heap cannot keep a context from being queued or found.
 */
final class RunnableQueue {
  private static final AtomicReferenceFieldUpdater<RunnableQueue, Node> HEAD =
      AtomicReferenceFieldUpdater.newUpdater(RunnableQueue.class, Node.class, "head");
  private static final AtomicReferenceFieldUpdater<Node, @Nullable Node> NEXT =
      AtomicReferenceFieldUpdater.newUpdater(Node.class, Node.class, "next");

  /** What an entry is to the queue. It joins one queue, once. */
  static class Node {
    /** Itself once the head has passed it, so that a dead entry keeps no later one. */
    volatile @Nullable Node next;
  }

  /** Stands before the oldest entry. */
  private volatile Node head = new Node();

  /** A hint: the newest entry is this one or a later one. Racy. */
  private Node tail = head;

  void offer(RunnableContext context) {
    Node last = tail;
    while (last.next != null || !NEXT.compareAndSet(last, null, context)) {
      Node next = last.next;
      last = next == null || next == last ? head : next;
    }
    tail = context;
  }

  @Nullable RunnableContext claim() {
    for (RunnableContext oldest = peek(); oldest != null; oldest = peek()) {
      if (oldest.claim()) {
        return oldest;
      }
    }
    return null;
  }

  boolean hasWork() {
    return peek() != null;
  }

  /** Moves the head over the claimed entries, and returns the first that is not. */
  private @Nullable RunnableContext peek() {
    while (true) {
      Node before = head;
      Node first = before.next;
      if (first == null) {
        return null;
      }
      if (first != before) {
        RunnableContext context = (RunnableContext) first;
        if (!context.isClaimed()) {
          return context;
        }
        if (HEAD.compareAndSet(this, before, first)) {
          before.next = before;
        }
      }
    }
  }

  /** An estimate, for metrics. */
  int size() {
    int size = 0;
    for (Node at = head, next; (next = at.next) != null && next != at; at = next) {
      size += ((RunnableContext) next).isClaimed() ? 0 : 1;
    }
    return size;
  }
}
