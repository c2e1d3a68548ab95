package dev.baton.groups;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.baton.policy.ChoreQueueKind;
import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A worker's own queue, whose owner fills cells by release and claims them without ordering. */
public final class LocalQueueStress {
  private LocalQueueStress() {}

  /** Its field is not final, so only the queue can make it visible. */
  private static final class Numbered implements Runnable {
    int number;

    Numbered(int number) {
      this.number = number;
    }

    /** Returns -1 for no chore, and 0 for one that was seen before its number. */
    static int of(@Nullable Runnable chore) {
      return chore == null ? -1 : ((Numbered) chore).number;
    }

    @Override
    public void run() {}
  }

  private static LocalQueue newQueue() {
    return new LocalQueue(
        new SchedulingRings(
                List.of(0),
                (from, to) -> 0,
                SchedulerPolicy.builder().choreQueue(ChoreQueueKind.MICHAEL_SCOTT).build())
            .first()
            .defaultGroup(),
        2);
  }

  /** The owner adds two chores and takes both, while a thief goes for the older. */
  @JCStressTest
  @State
  @Outcome(
      id = {"2, 1, -1", "2, -1, 1"},
      expect = ACCEPTABLE,
      desc = "Each was taken once, whole")
  @Outcome(expect = FORBIDDEN, desc = "A chore was lost, doubled or seen half built")
  public static class TakeAgainstPoll {
    private final LocalQueue queue = newQueue();

    @Actor
    public void owner(III_Result taken) {
      queue.push(new Numbered(1));
      queue.push(new Numbered(2));
      taken.r1 = Numbered.of(queue.take());
      taken.r2 = Numbered.of(queue.take());
    }

    @Actor
    public void thief(III_Result taken) {
      taken.r3 = Numbered.of(queue.poll());
    }
  }

  /**
   * An owner that stops running looks for a searcher, while the last one signs off and looks again.
   */
  @JCStressTest
  @State
  @Outcome(id = "true, true", expect = FORBIDDEN, desc = "Each relies on the other: a lost wake-up")
  @Outcome(expect = ACCEPTABLE, desc = "At least one sees the other")
  public static class ShareAgainstLastLook {
    private final LocalQueue queue = newQueue();
    private volatile boolean searching = true;

    public ShareAgainstLastLook() {
      queue.push(new Numbered(1));
    }

    @Actor
    public void owner(ZZ_Result saw) {
      queue.shareNext();
      saw.r1 = searching;
    }

    @Actor
    public void searcher(ZZ_Result saw) {
      searching = false;
      saw.r2 = !queue.hasWork();
    }
  }
}
