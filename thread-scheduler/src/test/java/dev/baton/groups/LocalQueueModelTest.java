package dev.baton.groups;

import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.policy.ChoreQueueKind;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import dev.baton.verification.Tally;
import java.util.List;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** The local ring and the run-next slot. They promise no order, only that no chore goes astray. */
@ModelCheck
class LocalQueueModelTest {
  public abstract static class Ring extends Race {
    final Tally tally = new Tally();
    final ChoreQueue overflow = ChoreQueue.create(ChoreQueueKind.SEGMENTED);
    final LocalRing ring;

    Ring(int capacity, int filled) {
      ring = new LocalRing(capacity, Integer.MAX_VALUE - 1);
      add(filled);
    }

    final void add(int chores) {
      for (int i = 0; i < chores; i++) {
        ring.add(tally.chore(), overflow);
      }
    }

    final void stealHalf() {
      Runnable[] batch = new Runnable[ring.halfCapacity()];
      int count = ring.stealHalf(batch);
      for (int i = 0; i < count; i++) {
        batch[i].run();
      }
    }

    @Validate
    public void eachRunsOnce() {
      while (!ring.isEmpty()) {
        ring.poll().run();
      }
      while (!overflow.isEmpty()) {
        overflow.poll().run();
      }
      tally.requireEachRanOnce();
    }
  }

  @Test
  void spillAgainstStealHalf() {
    Explorer.checkRace(SpillAgainstStealHalf.class, 600, "dev.baton.groups.fifo.");
  }

  public static class SpillAgainstStealHalf extends Ring {
    public SpillAgainstStealHalf() {
      super(4, 4);
    }

    @Role
    public void owner() {
      add(3);
      Tally.run(ring.poll());
    }

    @Role
    public void thief() {
      stealHalf();
      stealHalf();
    }
  }

  @Test
  void twoThievesAgainstWrapAround() {
    Explorer.checkRace(TwoThievesAgainstWrapAround.class, 600, "dev.baton.groups.fifo.");
  }

  public static class TwoThievesAgainstWrapAround extends Ring {
    public TwoThievesAgainstWrapAround() {
      super(2, 2);
    }

    @Role
    public void owner() {
      add(2);
    }

    @Role
    public void thief() {
      stealHalf();
    }

    @Role
    public void rotation() {
      Tally.run(ring.poll());
    }
  }

  @Test
  void runNextAgainstEviction() {
    Explorer.checkRace(RunNextAgainstEviction.class, 600, "dev.baton.groups.fifo.");
  }

  public static class RunNextAgainstEviction extends Race {
    private final Tally tally = new Tally();
    private final LocalQueue queue =
        new LocalQueue(
            new SchedulingRings(List.of(0), (from, to) -> 0, ChoreQueueKind.SEGMENTED)
                .first()
                .defaultGroup(),
            4);

    @Role
    public void owner() {
      queue.push(tally.chore());
      queue.push(tally.chore());
      Tally.run(queue.take());
    }

    @Role
    public void watcher() {
      Tally.run(queue.ring.takeNext());
    }

    @Role
    public void thief() {
      Tally.run(queue.ring.poll());
    }

    @Validate
    public void eachRunsOnce() {
      queue.drain(Runnable::run);
      tally.requireEachRanOnce();
    }
  }

  @Test
  void batchAgainstStealHalf() {
    Explorer.checkRace(BatchAgainstStealHalf.class, 300, "dev.baton.groups.fifo.");
  }

  /** The batch fits only if the thief has emptied the cells that it claimed. */
  public static class BatchAgainstStealHalf extends Ring {
    private final Runnable[] batch = {tally.chore(), tally.chore(), tally.chore()};

    public BatchAgainstStealHalf() {
      super(4, 3);
    }

    @Role
    public void owner() {
      ring.addAll(batch, 0, batch.length, overflow);
    }

    @Role
    public void thief() {
      stealHalf();
    }
  }

  @Test
  void takeBackAgainstEviction() {
    Explorer.checkRace(TakeBackAgainstEviction.class, 100, "dev.baton.groups.fifo.");
  }

  public static class TakeBackAgainstEviction extends Ring {
    private final Runnable chore = tally.chore();

    public TakeBackAgainstEviction() {
      super(2, 0);
      ring.replaceNext(chore, overflow);
    }

    @Role
    public void owner() {
      Tally.run(ring.takeNextIfIs(chore) ? chore : null);
    }

    @Role
    public void watcher() {
      Tally.run(ring.takeNext());
    }
  }
}
