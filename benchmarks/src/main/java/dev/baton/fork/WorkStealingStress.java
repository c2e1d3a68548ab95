package dev.baton.fork;

import static java.util.Objects.requireNonNull;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

/** The work-stealing queue's plain slots, and the fence between its owner and a thief. */
public final class WorkStealingStress {
  private WorkStealingStress() {}

  /** Its field is not final, so only the queue can make it visible. */
  private static final class Body implements Callable<Integer> {
    int number;

    Body(int number) {
      this.number = number;
    }

    @Override
    public Integer call() {
      return number;
    }
  }

  @SuppressWarnings("NullAway") // The queue reads a chore's group only for a waiter.
  private static void push(WorkStealingQueue queue, int number) {
    if (queue.isSpent()) {
      queue.renew();
    }
    queue.push(new StealableChore<>(null, new Body(number)));
  }

  /** Returns 0 for no chore. One that is seen half built throws, or has the wrong number. */
  private static int numberOf(@Nullable StealableChore<?> chore) {
    return chore == null ? 0 : ((Body) requireNonNull(chore.work)).number;
  }

  /** The owner takes its second-to-last chore without a CAS, while a thief takes two. */
  @JCStressTest
  @State
  @Outcome(
      id = {"2, 1, 0", "0, 1, 2"},
      expect = ACCEPTABLE,
      desc = "Each chore was taken once")
  @Outcome(expect = FORBIDDEN, desc = "Owner and thief missed each other")
  public static class PopAgainstSteal {
    private final WorkStealingQueue queue = new WorkStealingQueue(2, 2, 0);

    public PopAgainstSteal() {
      push(queue, 1);
      push(queue, 2);
    }

    @Actor
    public void owner(III_Result taken) {
      taken.r1 = numberOf(queue.pop());
    }

    @Actor
    public void thief(III_Result taken) {
      taken.r2 = numberOf(queue.steal(null));
      taken.r3 = numberOf(queue.steal(null));
    }
  }

  /** The push replaces the array, so the thief may meet the old one or the new. */
  @JCStressTest
  @State
  @Outcome(
      id = {"1, 2, 0", "1, 0, 2"},
      expect = ACCEPTABLE,
      desc = "Each chore was taken whole")
  @Outcome(expect = FORBIDDEN, desc = "A chore was lost or seen half built")
  public static class PushAgainstSteal {
    private final WorkStealingQueue queue = new WorkStealingQueue(1, 2, 0);

    public PushAgainstSteal() {
      push(queue, 1);
    }

    @Actor
    public void owner() {
      push(queue, 2);
    }

    @Actor
    public void thief(III_Result taken) {
      taken.r1 = numberOf(queue.steal(null));
      taken.r2 = numberOf(queue.steal(null));
    }

    @Arbiter
    public void leftOver(III_Result taken) {
      taken.r3 = numberOf(queue.pop());
    }
  }
}
