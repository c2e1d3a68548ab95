package dev.baton.thread.timer;

import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** The timers' queue. Whoever wakes it plays the consumer at once, as its protocol allows. */
@ModelCheck
class DeliQueueModelTest {
  abstract static class Timeline extends Race {
    static final long NOW = 10;

    final DeliQueue<Entry> queue = new DeliQueue<>(1, DeliQueue.PILE, this::consume);
    final List<Entry> delivered = new ArrayList<>();
    long planned = DeliQueue.NEVER;
    boolean drained;

    final void consume() {
      do {
        queue.collect(NOW);
        for (Entry entry = queue.poll(); entry != null; entry = queue.poll()) {
          delivered.add(entry);
        }
        planned = queue.plan();
        drained = queue.isDrained();
      } while (planned <= NOW || !queue.trySleep());
    }

    final Entry offer(long deadline) {
      Entry entry = new Entry(deadline);
      queue.offer(entry);
      return entry;
    }
  }

  @Test
  void offerAgainstPlan() {
    Explorer.checkRace(OfferAgainstPlan.class, 400, "dev.baton.thread.timer.DeadlineHeap");
  }

  public static class OfferAgainstPlan extends Timeline {
    private Entry due;

    @Role
    public void late() {
      offer(NOW + 20);
    }

    @Role
    public void early() {
      due = offer(NOW);
      offer(NOW + 10);
    }

    @Validate
    public void wakesInTime() {
      Explorer.require(delivered.equals(List.of(due)), "the due entry alone is delivered");
      Explorer.require(planned <= NOW + 10, "the plan covers the first entry");
    }
  }

  @Test
  void cancelAgainstDelivery() {
    Explorer.checkRace(CancelAgainstDelivery.class, 400, "dev.baton.thread.timer.DeadlineHeap");
  }

  /** The cancellation may pop its entry just as the consumer marks the stack above it. */
  public static class CancelAgainstDelivery extends Timeline {
    private final Entry contested = new Entry(NOW - 1);
    private Entry other;
    private boolean cancelled;

    public CancelAgainstDelivery() {
      queue.claim(); // The consumer is awake, so that an offer leaves its entry on the stack.
      queue.offer(contested);
    }

    @Role
    public void canceller() {
      cancelled = queue.cancel(contested);
    }

    @Role
    public void consumer() {
      other = offer(NOW);
      consume();
    }

    @Validate
    public void isDeliveredOrCancelled() {
      List<Entry> expected = cancelled ? List.of(other) : List.of(contested, other);
      Explorer.require(delivered.equals(expected), "what was not cancelled is delivered in order");
    }
  }

  @Test
  void offerAndCancelAgainstQuit() {
    Explorer.checkRace(OfferAndCancelAgainstQuit.class, 400, "dev.baton.thread.timer.DeadlineHeap");
  }

  public static class OfferAndCancelAgainstQuit extends Timeline {
    private final Entry distant = offer(NOW + 10);
    private final Entry due = new Entry(NOW);
    private boolean accepted;
    private boolean landed;

    @Role
    public void producer() {
      accepted = queue.offer(due);
      queue.cancel(distant);
    }

    @Role
    public void quitter() {
      queue.quit();
      landed = queue.anyMatch(entry -> entry == due) || !due.isPending();
      queue.signal();
    }

    @Validate
    public void drains() {
      Explorer.require(accepted == landed, "quit waits for an offer that it does not refuse");
      Explorer.require(accepted == delivered.contains(due), "it is delivered if it was accepted");
      Explorer.require(drained, "the consumer learns that nothing is left");
    }
  }

  @Test
  void walkAgainstUnlink() {
    Explorer.checkRace(WalkAgainstUnlink.class, 400, "dev.baton.thread.timer.DeadlineHeap");
  }

  public static class WalkAgainstUnlink extends Timeline {
    private final Entry oldest = offer(NOW + 30);
    private final Entry middle = offer(NOW + 20);
    private final Entry newest = offer(NOW + 10);

    @Role
    public void canceller() {
      queue.cancel(middle);
      queue.cancel(newest);
      queue.signal();
    }

    @Role
    public void walker() {
      Explorer.require(queue.anyMatch(entry -> entry == oldest), "a pending entry is met");
    }
  }
}
