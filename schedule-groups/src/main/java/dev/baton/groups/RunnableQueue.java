package dev.baton.groups;

import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Runnable contexts, oldest first, for any thread. It skips those claimed through a cache. */
final class RunnableQueue {
  private final Queue<RunnableContext> entries = new ConcurrentLinkedQueue<>();

  void offer(RunnableContext context) {
    entries.add(context);
  }

  @Nullable RunnableContext claim() {
    RunnableContext context = entries.poll();
    while (context != null && !context.claim()) {
      context = entries.poll();
    }
    return context;
  }

  boolean hasWork() {
    RunnableContext first = entries.peek();
    return first != null && (!first.isClaimed() || dropClaimed());
  }

  /** Returns whether an unclaimed one follows. Removing by value could scan a million entries. */
  private boolean dropClaimed() {
    for (Iterator<RunnableContext> rest = entries.iterator(); rest.hasNext(); rest.remove()) {
      if (!rest.next().isClaimed()) {
        return true;
      }
    }
    return false;
  }

  int size() {
    return (int) entries.stream().filter(context -> !context.isClaimed()).count();
  }
}
