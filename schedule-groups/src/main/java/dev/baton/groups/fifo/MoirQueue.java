package dev.baton.groups.fifo;

import dev.baton.internal.Spin;
import org.jspecify.annotations.Nullable;

/**
 * Doherty, Groves, Luchangco and Moir's variant (2004) of Michael and Scott's queue. A dequeue
 * reads the tail only after it has moved the head, so its retries stay off the producers' cache
 * line. The head may be one node past the tail for a moment.
 */
final class MoirQueue extends MichaelScottQueue {
  @Override
  public @Nullable Runnable poll() {
    for (int losses = 0; ; ) {
      Node dummy = head;
      Node first = dummy.next;
      if (first == null) {
        return null;
      }
      if (HEAD.compareAndSet(this, dummy, first)) {
        // The tail must leave the node before its link is cut, or producers would circle there.
        if (dummy == tail) {
          TAIL.compareAndSet(this, dummy, first);
        }
        dummy.next = dummy;
        return first.takeChore();
      }
      Spin.backOff(losses++);
    }
  }
}
