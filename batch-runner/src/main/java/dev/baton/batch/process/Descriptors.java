package dev.baton.batch.process;

import java.util.BitSet;

/** The caller's open descriptors and its limit on them, of which the launcher tells. */
public final class Descriptors {
  /** Those above the standard three that jobs inherit. */
  static final int[] INHERITED = inherited();

  private static final int RLIMIT_NOFILE = 7;

  private Descriptors() {}

  private static int[] inherited() {
    BitSet descriptors = new BitSet();
    for (String number : System.getProperty("baton.descriptors", "").split(",", -1)) {
      if (!number.isEmpty()) {
        descriptors.set(Integer.parseInt(number));
      }
    }
    descriptors.clear(0, 3);
    // A descriptor beyond the limit cannot be passed on.
    return descriptors
        .get(0, Integer.getInteger("baton.descriptorLimit", Integer.MAX_VALUE))
        .stream()
        .toArray();
  }

  /**
   * Sees to it that children get the caller's limit, which the JVM has raised. If the runner can do
   * with that limit, it goes back to it.
   *
   * @param needed how many descriptors the runner may open
   * @return shell code that each child must run first; usually none
   */
  public static String restoreLimit(int needed) {
    Long limit = Long.getLong("baton.descriptorLimit");
    if (limit == null) {
      return "";
    }
    long[] softAndHard = new long[2];
    if (Libc.isAvailable() && Libc.prlimit(0, RLIMIT_NOFILE, null, softAndHard) == 0) {
      long[] lowered = {limit, softAndHard[1]};
      if (softAndHard[0] == limit
          || (needed + INHERITED.length <= limit
              && Libc.prlimit(0, RLIMIT_NOFILE, lowered, null) == 0)) {
        return "";
      }
    }
    return "builtin ulimit -Sn " + limit + "; ";
  }
}
