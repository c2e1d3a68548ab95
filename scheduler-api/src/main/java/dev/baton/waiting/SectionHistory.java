package dev.baton.waiting;

/** Whether one call site's blocking sections have lately been brief. Threads race on it freely. */
final class SectionHistory {
  private static final ClassValue<SectionHistory> BY_SITE =
      new ClassValue<>() {
        @Override
        protected SectionHistory computeValue(Class<?> site) {
          return new SectionHistory();
        }
      };

  /** About what passing a virtual processor on and getting one back costs. */
  private static final long BRIEF_NANOS = 20_000;

  /** Reading the clock costs more than a brief section, so only one in so many is timed. */
  private static final int SAMPLING_PERIOD = 13;

  /** The score from which a site counts as brief, and the highest that it can have. */
  private static final int TRUSTED = 16;

  private static final int HIGHEST = 2 * TRUSTED;

  /** A brief section adds one to the score, and a long one takes this much. */
  private static final int PENALTY = 4;

  private int score;

  static SectionHistory of(Object site) {
    return BY_SITE.get(site.getClass());
  }

  static boolean isSampled(int sectionCount) {
    return sectionCount % SAMPLING_PERIOD == 0;
  }

  boolean isUsuallyBrief() {
    return score >= TRUSTED;
  }

  void record(long nanos) {
    int before = score;
    int after = nanos < BRIEF_NANOS ? Math.min(before + 1, HIGHEST) : Math.max(before - PENALTY, 0);
    if (after != before) {
      score = after;
    }
  }
}
