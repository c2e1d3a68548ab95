package dev.baton.groups;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import dev.baton.verification.Tally;
import java.util.List;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** A worker's own queue. Between threads it promises no order, only that no chore goes astray. */
@ModelCheck
class LocalQueueModelTest {
  /** Segments of two cells, so that a few chores cross several. */
  public abstract static class TinyQueue extends Race {
    final Tally tally = new Tally();
    final LocalQueue queue =
        new LocalQueue(
            new SchedulingRings(List.of(0), (from, to) -> 0, SchedulerPolicy.defaults())
                .first()
                .defaultGroup(),
            2);

    TinyQueue(int filled) {
      push(filled);
    }

    final void push(int chores) {
      for (int i = 0; i < chores; i++) {
        queue.push(tally.chore());
      }
    }

    final void stealHalf() {
      Runnable[] batch = new Runnable[2];
      int count = queue.stealHalf(batch);
      for (int i = 0; i < count; i++) {
        batch[i].run();
      }
    }

    /** Through a searcher's eyes, so that a chore which they could never find counts as lost. */
    @Validate
    public void eachRunsOnce() {
      queue.shareNext();
      while (queue.hasWork()) {
        queue.poll().run();
      }
      tally.requireEachRanOnce();
    }
  }

  @Test
  void growthAgainstStealHalf() {
    Explorer.checkRace(GrowthAgainstStealHalf.class, 600);
  }

  public static class GrowthAgainstStealHalf extends TinyQueue {
    public GrowthAgainstStealHalf() {
      super(3);
    }

    @Role
    public void owner() {
      push(2);
      for (int takes = 0; takes < 3; takes++) {
        Tally.run(queue.take());
      }
    }

    @Role
    public void thief() {
      stealHalf();
      stealHalf();
    }
  }

  @Test
  void twoThievesAgainstABatch() {
    Explorer.checkRace(TwoThievesAgainstABatch.class, 600);
  }

  public static class TwoThievesAgainstABatch extends TinyQueue {
    private final Runnable[] batch = {tally.chore(), tally.chore()};

    public TwoThievesAgainstABatch() {
      super(2);
    }

    @Role
    public void owner() {
      queue.addAll(batch, 0, batch.length);
    }

    @Role
    public void thief() {
      stealHalf();
    }

    @Role
    public void rotation() {
      Tally.run(queue.poll());
    }
  }

  @Test
  void runNextAgainstTheWatcher() {
    Explorer.checkRace(RunNextAgainstTheWatcher.class, 600);
  }

  public static class RunNextAgainstTheWatcher extends TinyQueue {
    public RunNextAgainstTheWatcher() {
      super(1);
    }

    @Role
    public void owner() {
      Tally.run(queue.takeNext());
      push(2);
      Tally.run(queue.take());
    }

    @Role
    public void watcher() {
      queue.reveal();
      Tally.run(queue.poll());
    }
  }

  @Test
  void lookAgainstTakes() {
    Explorer.checkRace(LookAgainstTakes.class, 300);
  }

  public static class LookAgainstTakes extends TinyQueue {
    public LookAgainstTakes() {
      super(4);
    }

    @Role
    public void owner() {
      Tally.run(queue.take());
      Tally.run(queue.take());
    }

    @Role
    public void searcher() {
      Tally.run(queue.poll());
      Explorer.require(queue.hasWork(), "the chore that nobody takes is seen");
    }
  }
}
