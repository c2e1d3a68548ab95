package dev.baton.internal;

import org.jspecify.annotations.Nullable;

/**
 * Makes a stack overflow strike before a transition instead of in the middle of it, where it would
 * leave a chore claimed but never finished, or a waiter marked woken but never unparked.
 */
public final class StackHeadroom implements AutoCloseable {
  private static final boolean BY_WIDE_FRAME = WideFrame.isChecked();

  /** Otherwise it recurses, for 250 ns. A level takes at least 128 bytes, so this is about 8 KB. */
  private static final int LEVELS = 56;

  private static final ThreadLocal<@Nullable StackHeadroom> OWN = new ThreadLocal<>();

  private int reservations;

  private StackHeadroom() {}

  /** Throws {@link StackOverflowError} unless there is room for any of Baton's slow paths. */
  public static void require() {
    try {
      if (BY_WIDE_FRAME) {
        WideFrame.enter();
      } else {
        descend(LEVELS, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
      }
    } catch (StackOverflowError overflow) {
      StackHeadroom own = OWN.get();
      if (own == null || own.reservations == 0) {
        throw overflow;
      }
    }
  }

  /**
   * Like {@link #require}, for a transition that calls code with checks of its own. Those are
   * deeper, and would fail in the middle of it; until the result is closed they pass.
   */
  public static StackHeadroom reserve() {
    require();
    StackHeadroom own = OWN.get();
    if (own == null) {
      own = new StackHeadroom();
      OWN.set(own);
    }
    own.reservations++;
    return own;
  }

  @Override
  public void close() {
    reservations--;
  }

  /** The arguments outlive the call, so that even compiled code has to keep them in its frame. */
  private static long descend(
      int levels,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f,
      long g,
      long h,
      long i,
      long j,
      long k,
      long l) {
    if (levels == 0) {
      return a;
    }
    long below = descend(levels - 1, b, c, d, e, f, g, h, i, j, k, l, a);
    long mixed = ((((below ^ a) + b) ^ c) + d) ^ e;
    return ((((((mixed + f) ^ g) + h) ^ i) + j) ^ k) + l;
  }
}
