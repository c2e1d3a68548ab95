package dev.baton.thread.timer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StripeTest {
  private final Stripe stripe = new Stripe();
  private final Entry entry = new Entry(0);
  private boolean pushed;
  private int refusals;

  /** Overflows, and then tries to push at every depth on the way back until that has room. */
  @SuppressWarnings("InfiniteRecursion")
  private void pushAsDeepAsPossible() {
    try {
      pushAsDeepAsPossible();
    } catch (StackOverflowError overflow) {
      refusals++;
    }
    if (!pushed) {
      stripe.push(entry);
      pushed = true;
    }
  }

  @Test
  void aPushBeginsOnlyWithStackToSpareForASignal() throws InterruptedException {
    stripe.push(new Entry(0));
    Thread deep = new Thread(null, this::pushAsDeepAsPossible, "deep", 256 << 10);
    deep.start();
    deep.join();
    assertThat(refusals).as("frames within 8 KB of the end").isGreaterThan(40);
    assertThat(stripe.offered()).isEqualTo(2);
    stripe.quit();
  }

  @Test
  void staysClosedUnderTheConsumersMarkers() {
    stripe.push(entry);
    stripe.quit();
    stripe.mark();
    assertThat(stripe.push(new Entry(0))).isZero();
    assertThat(stripe.tryPop(entry)).isFalse();
    assertThat(stripe.offered()).isEqualTo(1);
  }
}
