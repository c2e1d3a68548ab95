package dev.baton.thread.timer;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/** The timers' plain links and payloads, and their lazily published count. */
public final class DeliQueueStress {
  @SuppressWarnings("UnnecessaryLambda") // One instance for every run.
  private static final Runnable NOTHING = () -> {};

  private DeliQueueStress() {}

  /** A walker follows plain links that the consumer is rewriting. */
  @JCStressTest
  @State
  @Outcome(
      id = {"1, 1", "1, 2"},
      expect = ACCEPTABLE,
      desc = "The pending entry is met and counted")
  @Outcome(expect = FORBIDDEN, desc = "It was missed")
  public static class WalkAgainstDelivery {
    private final DeliQueue<Entry> queue = new DeliQueue<>(1, DeliQueue.PILE, NOTHING);
    private final Entry distant = new Entry(100);

    public WalkAgainstDelivery() {
      queue.offer(distant);
      queue.offer(new Entry(1));
      queue.collect(1);
    }

    @Actor
    public void consumer() {
      queue.poll();
    }

    @Actor
    public void walker(II_Result saw) {
      saw.r1 = queue.anyMatch(entry -> entry == distant) ? 1 : 0;
      saw.r2 = queue.unpolled();
    }
  }

  /** A message's payload is read plainly, and cleared by whoever cancels it. */
  @JCStressTest
  @State
  @Outcome(id = "0", expect = ACCEPTABLE, desc = "The filter saw the token, or was not called")
  @Outcome(expect = FORBIDDEN, desc = "The filter saw a cleared token")
  public static class MatchAgainstCancel {
    private final Message message = new Message(1, NOTHING, "token", null);

    @Actor
    public void canceller() {
      if (message.tryTombstone()) {
        message.release();
      }
    }

    @Actor
    public void matcher(I_Result saw) {
      saw.r1 = message.matches((body, token) -> token == null) ? 1 : 0;
    }
  }
}
