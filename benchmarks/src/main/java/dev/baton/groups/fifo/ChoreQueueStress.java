package dev.baton.groups.fifo;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.baton.policy.ChoreQueueKind;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The plain accesses in the chore queues, and the ordering that the scheduler expects of them. */
public final class ChoreQueueStress {
  private ChoreQueueStress() {}

  /** Its field is not final, so only the queue can make it visible. */
  static final class Parcel implements Runnable {
    int content;

    Parcel(int content) {
      this.content = content;
    }

    /** Returns -1 for no parcel, and 0 for one that was seen before its content. */
    static int open(@Nullable Runnable chore) {
      return chore == null ? -1 : ((Parcel) chore).content;
    }

    @Override
    public void run() {}
  }

  /** Producers pass each other the place of the first free slot by plain stores. */
  @JCStressTest
  @State
  @Outcome(
      id = {"1, 2", "2, 1"},
      expect = ACCEPTABLE,
      desc = "Each took one whole chore")
  @Outcome(expect = FORBIDDEN, desc = "A chore was hidden, taken twice or seen half built")
  public static class SegmentedCursor {
    private final ChoreQueue queue = ChoreQueue.create(ChoreQueueKind.SEGMENTED);

    @Actor
    public void first(II_Result taken) {
      queue.offer(new Parcel(1));
      taken.r1 = Parcel.open(queue.poll());
    }

    @Actor
    public void second(II_Result taken) {
      queue.offer(new Parcel(2));
      taken.r2 = Parcel.open(queue.poll());
    }
  }

  /** The consumer follows a link that the producer made by a plain store. */
  @JCStressTest
  @State
  @Outcome(
      id = {"1, -1", "-1, 1"},
      expect = ACCEPTABLE,
      desc = "Taken once, whole")
  @Outcome(expect = FORBIDDEN, desc = "Lost, taken twice or seen half built")
  public static class OptimisticLink {
    private final ChoreQueue queue = ChoreQueue.create(ChoreQueueKind.OPTIMISTIC);

    @Actor
    public void producer() {
      queue.offer(new Parcel(1));
    }

    @Actor
    public void consumer(II_Result taken) {
      taken.r1 = Parcel.open(queue.poll());
    }

    @Arbiter
    public void leftOver(II_Result taken) {
      taken.r2 = Parcel.open(queue.poll());
    }
  }

  /** A producer offers and looks for a searcher, while the searcher signs off and looks again. */
  @JCStressTest
  @State
  @Outcome(id = "true, true", expect = FORBIDDEN, desc = "Each relies on the other: a lost wake-up")
  @Outcome(expect = ACCEPTABLE, desc = "At least one sees the other")
  public static class OfferAgainstLastLook {
    private final ChoreQueue queue = ChoreQueue.create(ChoreQueueKind.SEGMENTED);
    private final Runnable chore = new Parcel(1);
    private volatile boolean searching = true;

    @Actor
    public void producer(ZZ_Result saw) {
      queue.offer(chore);
      saw.r1 = searching;
    }

    @Actor
    public void searcher(ZZ_Result saw) {
      searching = false;
      saw.r2 = queue.isEmpty();
    }
  }
}
