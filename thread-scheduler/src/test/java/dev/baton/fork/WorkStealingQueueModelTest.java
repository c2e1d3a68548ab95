package dev.baton.fork;

import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import java.util.concurrent.Callable;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

@ModelCheck
class WorkStealingQueueModelTest {
  @Test
  void isLinearizableAndNeverWaits() {
    Explorer.checkStructure(Operations.class, 20);
  }

  @Test
  void handsOutEachChoreOnceWhileItsArrayIsReplaced() {
    Explorer.checkRace(ReplacementAgainstThief.class, 1_000);
  }

  @Test
  void handsOutEachChoreOnceWhileABatchIsStolen() {
    Explorer.checkRace(PopsAgainstBatch.class, 500);
  }

  @Test
  void handsOutItsLastChoreOnce() {
    Explorer.checkRace(PopAgainstStealOfLast.class, 500);
  }

  /** The reverse does not hold, nor need it: a searcher that is misled only looks again. */
  @Test
  void neverLooksEmptyWhileItHoldsAChore() {
    Explorer.checkRace(LookAgainstPopAndSteal.class, 300);
  }

  /** A queue of one slot, whose positions are about to wrap around. */
  abstract static class TinyQueue extends Race {
    final WorkStealingQueue queue = new WorkStealingQueue(1, 2, Integer.MAX_VALUE - 1);

    final ForkGroup group = ForkGroup.scope(null, null);

    final void add(int number) {
      if (queue.isSpent()) {
        queue.renew();
      }
      queue.push(new StealableChore<>(group, new Numbered(number)));
    }

    static int numberOf(StealableChore<?> chore) {
      return chore == null ? 0 : ((Numbered) chore.work).number;
    }
  }

  private static final class Numbered implements Callable<Integer> {
    final int number;

    Numbered(int number) {
      this.number = number;
    }

    @Override
    public Integer call() {
      return number;
    }
  }

  public static class Operations extends TinyQueue {
    private int pushes;

    public Operations() {
      push();
      push();
    }

    @Operation(nonParallelGroup = "owner")
    public final void push() {
      add(++pushes);
    }

    @Operation(nonParallelGroup = "owner")
    public int pop() {
      return numberOf(queue.pop());
    }

    @Operation
    public int steal() {
      return numberOf(queue.steal(null));
    }
  }

  /** Each chore is a decimal digit of the sum, so one that is lost or taken twice shows. */
  public static class ReplacementAgainstThief extends TinyQueue {
    private int popped;
    private int stolen;

    public ReplacementAgainstThief() {
      add(1);
    }

    @Role
    public void owner() {
      add(10);
      popped = numberOf(queue.pop());
      queue.spend();
      add(100);
      for (int pops = 0; pops < 2; pops++) {
        popped += numberOf(queue.pop());
      }
    }

    @Role
    public void thief() {
      stolen = numberOf(queue.steal(null)) + numberOf(queue.steal(null));
    }

    @Validate
    public void eachWasTakenOnce() {
      Explorer.require(popped + stolen == 111 && queue.isEmpty(), "each chore is taken once");
    }
  }

  public static class PopAgainstStealOfLast extends TinyQueue {
    private int popped;
    private int stolen;

    public PopAgainstStealOfLast() {
      add(1);
    }

    @Role
    public void owner() {
      popped = numberOf(queue.pop());
    }

    @Role
    public void thief() {
      stolen = numberOf(queue.steal(null));
    }

    @Validate
    public void itWasTakenOnce() {
      Explorer.require(popped + stolen == 1, "the chore is taken once");
    }
  }

  /** Without a CAS the owner would pop its way into a batch that the thief has already read. */
  public static class PopsAgainstBatch extends TinyQueue {
    private int popped;
    private int stolen;

    public PopsAgainstBatch() {
      add(1);
      add(10);
      add(100);
    }

    @Role
    public void owner() {
      for (int pops = 0; pops < 2; pops++) {
        popped += numberOf(queue.pop());
      }
    }

    @Role
    public void thief() {
      StealableChore<?>[] batch = new StealableChore<?>[2];
      for (int left = queue.stealBatch(group, batch); left > 0; left--) {
        stolen += numberOf(batch[left - 1]);
      }
    }

    @Validate
    public void eachWasTakenOnce() {
      int rest = numberOf(queue.pop());
      Explorer.require(
          popped + stolen + rest == 111 && queue.isEmpty(), "each chore is taken once");
    }
  }

  public static class LookAgainstPopAndSteal extends TinyQueue {
    public LookAgainstPopAndSteal() {
      for (int number = 1; number <= 3; number++) {
        add(number);
      }
    }

    @Role
    public void owner() {
      queue.pop();
    }

    @Role
    public void thief() {
      queue.steal(null);
    }

    @Role
    public void searcher() {
      Explorer.require(!queue.isEmpty(), "the middle chore is seen");
    }
  }
}
