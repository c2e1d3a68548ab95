package dev.baton.groups;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.policy.ChoreQueueKind;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The local ring's cells, which are written plainly and emptied opaquely. */
public final class LocalRingStress {
  private LocalRingStress() {}

  /** Its field is not final, so only the ring can make it visible. */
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

  /** The owner reuses a cell while a thief is emptying it, and the thief comes back for more. */
  @JCStressTest
  @State
  @Outcome(
      id = {"1, 2, -1", "1, -1, 2"},
      expect = ACCEPTABLE,
      desc = "Each was taken once, whole")
  @Outcome(expect = FORBIDDEN, desc = "A chore was overwritten, cleared or seen half built")
  public static class RefillAgainstTake {
    private final LocalRing ring = new LocalRing(1, 0);
    private final ChoreQueue overflow = ChoreQueue.create(ChoreQueueKind.MICHAEL_SCOTT);

    public RefillAgainstTake() {
      ring.add(new Numbered(1), overflow);
    }

    @Actor
    public void owner() {
      if (ring.hasRoom()) {
        ring.add(new Numbered(2), overflow);
      } else {
        overflow.offer(new Numbered(2));
      }
    }

    @Actor
    public void thief(III_Result taken) {
      taken.r1 = Numbered.of(ring.poll());
      taken.r2 = Numbered.of(ring.poll());
    }

    @Arbiter
    public void leftOver(III_Result taken) {
      taken.r3 = Numbered.of(ring.isEmpty() ? overflow.poll() : ring.poll());
    }
  }

  /** A push looks for a searcher, while the last one signs off and looks again. */
  @JCStressTest
  @State
  @Outcome(id = "true, true", expect = FORBIDDEN, desc = "Each relies on the other: a lost wake-up")
  @Outcome(expect = ACCEPTABLE, desc = "At least one sees the other")
  public static class AddAgainstLastLook {
    private final LocalRing ring = new LocalRing(1, 0);
    private final ChoreQueue overflow = ChoreQueue.create(ChoreQueueKind.MICHAEL_SCOTT);
    private final Runnable chore = new Numbered(1);
    private volatile boolean searching = true;

    @Actor
    public void owner(ZZ_Result saw) {
      ring.add(chore, overflow);
      saw.r1 = searching;
    }

    @Actor
    public void searcher(ZZ_Result saw) {
      searching = false;
      saw.r2 = ring.isEmpty();
    }
  }
}
