package dev.baton.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StackHeadroomTest {
  private static final int STACK_BYTES = 256 << 10;

  private int deepest;
  private int deepestWithHeadroom;

  /** One descent gives both depths, in frames of one size. */
  @SuppressWarnings("InfiniteRecursion")
  private void descend(int depth) {
    deepest = depth;
    if (deepestWithHeadroom == depth - 1) {
      try {
        StackHeadroom.require();
        deepestWithHeadroom = depth;
      } catch (StackOverflowError refused) {
        // The descent goes on without it.
      }
    }
    descend(depth + 1);
  }

  private void overflow() {
    deepestWithHeadroom = 0;
    try {
      descend(1);
    } catch (StackOverflowError end) {
      // The fields hold the result.
    }
  }

  /** Enough rounds to go through the interpreter and both compilers. */
  @Test
  void refusesWhileManyFramesStillFit() throws InterruptedException {
    StackHeadroom.require();
    for (int round = 0; round < 100; round++) {
      Thread thread = new Thread(null, this::overflow, "deep", STACK_BYTES);
      thread.start();
      thread.join();
      // No frame of descend is larger than 160 bytes.
      assertThat(deepest - deepestWithHeadroom).isGreaterThan(40);
      assertThat(deepestWithHeadroom).isPositive();
    }
  }
}
