package dev.baton.thread;

import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Tally;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A loop's owner against the helper that splits its range. */
@ModelCheck
class LoopModelTest {
  @Test
  void claimAgainstSplit() {
    Stage.check(ClaimAgainstSplit.class);
  }

  public static class ClaimAgainstSplit extends ParentAndThief {
    private final Tally tally = new Tally();
    private final List<Runnable> iterations = Stream.generate(tally::chore).limit(5).toList();

    @Override
    void parent() {
      Parallel.forRange(
          0,
          iterations.size(),
          Partitioner.fixedChunks(1),
          index -> {
            if (index == 0) {
              stolen.take(); // So that both go for what is left.
            } else {
              stolen.give();
            }
            iterations.get(index).run();
          });
      tally.requireEachRanOnce();
    }
  }
}
