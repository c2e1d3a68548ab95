package dev.baton.internal;

import org.jspecify.annotations.Nullable;

/**
 * Makes a stack overflow strike before a transition instead of in the middle of it, where it would
 * leave a chore claimed but never finished, or a waiter marked woken but never unparked.
 */
public final class StackHeadroom implements AutoCloseable {
  private static final boolean BY_WIDE_FRAME = WideFrame.isChecked();

  /** Otherwise it recurses, for 60 ns. A level takes at least 400 bytes, so this proves 8 KB. */
  private static final int LEVELS = 20;

  /** All zero, which a compiler cannot know. */
  private static final long[] WORDS = new long[48];

  /** A thread's open reservations. In an array, as an object of Baton's would keep Baton loaded. */
  private static final ThreadLocal<int @Nullable []> RESERVATIONS = new ThreadLocal<>();

  private static final StackHeadroom COUNTED = new StackHeadroom();
  private static final StackHeadroom UNCOUNTED = new StackHeadroom();

  private StackHeadroom() {}

  /** Throws {@link StackOverflowError} unless there is room for any of Baton's slow paths. */
  public static void require() {
    try {
      if (BY_WIDE_FRAME) {
        WideFrame.enter();
      } else {
        descend(LEVELS);
      }
    } catch (StackOverflowError overflow) {
      int[] own = RESERVATIONS.get();
      if (own == null || own[0] == 0) {
        throw overflow;
      }
    }
  }

  /** Leaves room for a program's callbacks to call Baton, and pass {@link #require} there. */
  public static void requireAmple() {
    descend(3 * LEVELS);
  }

  /**
   * Like {@link #require}, for a transition that calls code with checks of its own. Those are
   * deeper, and would fail in the middle of it; until the result is closed they pass.
   */
  public static StackHeadroom reserve() {
    require();
    int[] own = reservations();
    if (own == null) {
      // The caller may owe a wake-up, and had better go on with the checks left on.
      return UNCOUNTED;
    }
    own[0]++;
    return COUNTED;
  }

  /** Returns null if there is no memory for the count. */
  private static int @Nullable [] reservations() {
    try {
      int[] own = RESERVATIONS.get();
      if (own == null) {
        own = new int[1];
        RESERVATIONS.set(own);
      }
      return own;
    } catch (OutOfMemoryError noRoom) {
      return null;
    }
  }

  /** Runs a program's code, which may go to any depth, so that no reservation covers it. */
  public static void runUnreserved(Runnable code) {
    int[] own = reservations();
    if (own == null) {
      code.run();
      return;
    }
    int held = own[0];
    own[0] = 0;
    try {
      code.run();
    } finally {
      own[0] = held;
    }
  }

  /** Call from the frame that reserved, which has room for it as it had for {@link #reserve}. */
  @Override
  public void close() {
    int[] own = this == COUNTED ? RESERVATIONS.get() : null;
    if (own != null) {
      own[0]--;
    }
  }

  /**
   * Values that outlive a call need room in the frame, even in compiled code. Only the deepest
   * level spends time on them, but every level's frame has that room. The method is also too long
   * to be inlined into itself, which would let two levels share a frame.
   */
  private static long descend(int levels) {
    if (levels != 0) {
      return levels > 0 ? descend(levels - 1) : 0;
    }
    long[] w = WORDS;
    long a0 = w[0], a1 = w[1], a2 = w[2], a3 = w[3], a4 = w[4], a5 = w[5];
    long b0 = w[6], b1 = w[7], b2 = w[8], b3 = w[9], b4 = w[10], b5 = w[11];
    long c0 = w[12], c1 = w[13], c2 = w[14], c3 = w[15], c4 = w[16], c5 = w[17];
    long d0 = w[18], d1 = w[19], d2 = w[20], d3 = w[21], d4 = w[22], d5 = w[23];
    long e0 = w[24], e1 = w[25], e2 = w[26], e3 = w[27], e4 = w[28], e5 = w[29];
    long f0 = w[30], f1 = w[31], f2 = w[32], f3 = w[33], f4 = w[34], f5 = w[35];
    long g0 = w[36], g1 = w[37], g2 = w[38], g3 = w[39], g4 = w[40], g5 = w[41];
    long h0 = w[42], h1 = w[43], h2 = w[44], h3 = w[45], h4 = w[46], h5 = w[47];
    long mixed = descend(-1);
    mixed = (((((mixed ^ a0) + a1) ^ a2) + a3) ^ a4) + a5;
    mixed = (((((mixed ^ b0) + b1) ^ b2) + b3) ^ b4) + b5;
    mixed = (((((mixed ^ c0) + c1) ^ c2) + c3) ^ c4) + c5;
    mixed = (((((mixed ^ d0) + d1) ^ d2) + d3) ^ d4) + d5;
    mixed = (((((mixed ^ e0) + e1) ^ e2) + e3) ^ e4) + e5;
    mixed = (((((mixed ^ f0) + f1) ^ f2) + f3) ^ f4) + f5;
    mixed = (((((mixed ^ g0) + g1) ^ g2) + g3) ^ g4) + g5;
    mixed = (((((mixed ^ h0) + h1) ^ h2) + h3) ^ h4) + h5;
    return mixed;
  }
}
