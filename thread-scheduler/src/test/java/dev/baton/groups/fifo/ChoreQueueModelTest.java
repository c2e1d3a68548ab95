package dev.baton.groups.fifo;

import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.api.Test;

/** Each queue is linearizable, and no operation waits for a stalled thread. */
@ModelCheck
class ChoreQueueModelTest {
  static final class Numbered implements Runnable {
    final int number;

    Numbered(int number) {
      this.number = number;
    }

    @Override
    public void run() {}
  }

  public abstract static class Operations {
    final ChoreQueue queue;

    Operations(ChoreQueue queue) {
      this.queue = queue;
    }

    @Operation
    public void offer(int number) {
      queue.offer(new Numbered(number));
    }

    @Operation
    public Integer poll() {
      Numbered chore = (Numbered) queue.poll();
      return chore == null ? null : chore.number;
    }

    @Operation
    public boolean isEmpty() {
      return queue.isEmpty();
    }
  }

  @Test
  void segmented() {
    Explorer.checkStructure(Segmented.class, 10);
  }

  /** Every operation meets the end of a segment. */
  public static class Segmented extends Operations {
    public Segmented() {
      super(new SegmentedQueue(1, 1));
    }
  }

  @Test
  void segmentedInBatches() {
    Explorer.checkStructure(SegmentedInBatches.class, 10);
  }

  public static class SegmentedInBatches extends Operations {
    public SegmentedInBatches() {
      super(new SegmentedQueue(4, 4));
      for (int number = 100; number < 103; number++) {
        offer(number);
      }
    }

    @Operation
    public List<Integer> pollBatch() {
      Runnable[] batch = new Runnable[2];
      int count = queue.poll(batch, batch.length);
      List<Integer> numbers = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        numbers.add(((Numbered) batch[i]).number);
      }
      return numbers;
    }
  }

  @Test
  void michaelScott() {
    Explorer.checkStructure(MichaelScott.class, 10);
  }

  public static class MichaelScott extends Operations {
    public MichaelScott() {
      super(new MichaelScottQueue());
    }
  }

  @Test
  void moir() {
    Explorer.checkStructure(Moir.class, 10);
  }

  public static class Moir extends Operations {
    public Moir() {
      super(new MoirQueue());
    }
  }

  @Test
  void baskets() {
    Explorer.checkStructure(Baskets.class, 10);
  }

  /** The head hops at every dequeue. */
  public static class Baskets extends Operations {
    public Baskets() {
      super(new BasketsQueue(0));
    }
  }

  @Test
  void optimistic() {
    Explorer.checkStructure(Optimistic.class, 10);
  }

  public static class Optimistic extends Operations {
    public Optimistic() {
      super(new OptimisticQueue());
    }
  }
}
