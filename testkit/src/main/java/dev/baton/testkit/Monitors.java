package dev.baton.testkit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;

/**
 * Tells whether the calling thread is inside a {@code synchronized} block. Asking the JVM takes a
 * safepoint, which would be two thirds of a short schedule's time. But blocks nest with the code,
 * so a stack of the same source lines has the same answer.
 */
final class Monitors {
  private static final int MOST_FRAMES_KEPT = 200_000;

  /** HotSpot cuts a stack trace off here. */
  private static final int DEEPEST = 1_024;

  /** What a frame of a class without line numbers has for one. */
  private static final int NO_LINE = -1;

  private static final Cache<List<StackTraceElement>, Boolean> ANSWERS =
      CacheBuilder.newBuilder()
          .maximumWeight(MOST_FRAMES_KEPT)
          .weigher((List<StackTraceElement> stack, Boolean held) -> stack.size())
          .build();

  private Monitors() {}

  /**
   * @param site where the caller is now
   */
  static boolean isAnyHeldAt(Site site) {
    List<StackTraceElement> stack = site.frames();
    Boolean known = ANSWERS.getIfPresent(stack);
    if (known != null) {
      return known;
    }
    long[] caller = {ActorThread.idOf(Thread.currentThread())};
    ThreadInfo info =
        ManagementFactory.getThreadMXBean()
            .getThreadInfo(caller, /* lockedMonitors= */ true, /* lockedSynchronizers= */ false)[0];
    boolean held = info.getLockedMonitors().length > 0;
    if (!stack.isEmpty()
        && stack.size() < DEEPEST
        && stack.stream().noneMatch(frame -> frame.getLineNumber() == NO_LINE)) {
      ANSWERS.put(stack, held);
    }
    return held;
  }
}
