package dev.baton.groups.fifo;

import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ModelCheck
class ChoreQueueModelTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        Segmented.class,
        SegmentedInBatches.class,
        MichaelScott.class,
        Moir.class,
        Baskets.class,
        Optimistic.class
      })
  void isLinearizableAndNeverWaits(Class<?> operations) {
    Explorer.checkStructure(operations, 15);
  }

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

  /** Every operation meets the end of a segment. */
  public static class Segmented extends Operations {
    public Segmented() {
      super(new SegmentedQueue(1, 1));
    }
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

  public static class MichaelScott extends Operations {
    public MichaelScott() {
      super(new MichaelScottQueue());
    }
  }

  public static class Moir extends Operations {
    public Moir() {
      super(new MoirQueue());
    }
  }

  /** The head hops at every dequeue. */
  public static class Baskets extends Operations {
    public Baskets() {
      super(new BasketsQueue(0));
    }
  }

  public static class Optimistic extends Operations {
    public Optimistic() {
      super(new OptimisticQueue());
    }
  }
}
