package dev.baton.thread.diagnostics;

import static java.util.stream.Collectors.joining;

import dev.baton.fork.ForkGroup;
import dev.baton.locks.LockQueue;
import dev.baton.thread.recording.WaitSubjects;
import dev.baton.waiting.Waiter;
import java.lang.management.ThreadInfo;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one thread was doing at a dump.
 *
 * @param waiter its wait in Baton, if it is in one
 * @param awaitedClass the class that it waits for another thread to initialise, if any
 * @param info what the JVM knows, which is nothing for a virtual thread
 */
public record Activity(
    Thread thread,
    @Nullable Waiter waiter,
    @Nullable String awaitedClass,
    @Nullable ThreadInfo info,
    List<StackTraceElement> stack) {
  private static final int MOST_FRAMES = 4;
  private static final int MOST_NAMES = 3;
  private static final List<String> PLATFORM = List.of("java.", "jdk.", "sun.", "dev.baton.");

  public String name() {
    return nameOf(thread);
  }

  /** Virtual threads share a name or have none, so theirs come with an id. */
  @SuppressWarnings("deprecation") // Thread.threadId() is newer than Java 17.
  public static String nameOf(Thread thread) {
    boolean virtual = thread.getClass().getName().equals("java.lang.VirtualThread");
    return virtual ? thread.getName() + "#" + thread.getId() : thread.getName();
  }

  public static String names(List<Thread> threads) {
    return threads.stream().limit(MOST_NAMES).map(Activity::nameOf).collect(joining(" and "))
        + (threads.size() > MOST_NAMES ? " and " + (threads.size() - MOST_NAMES) + " more" : "");
  }

  public @Nullable ForkGroup awaitedGroup() {
    return waiter != null && waiter.subject() instanceof ForkGroup group ? group : null;
  }

  /** Names what the thread waits for; null if it is not known to wait. */
  public @Nullable String subject() {
    if (waiter != null) {
      return WaitSubjects.describe(waiter.subject());
    }
    if (awaitedClass != null) {
      return "the static initialiser of " + awaitedClass;
    }
    String lock = info == null ? null : info.getLockName();
    if (info == null || lock == null || lock.startsWith("dev.baton.waiting.Parker")) {
      return null;
    }
    return info.getThreadState() == Thread.State.BLOCKED ? "monitor " + lock : lock;
  }

  /** Whether it waits for tasks to finish, rather than for something to be let go. */
  public boolean waitsForWork() {
    return awaitedClass != null || (waiter != null && !(waiter.subject() instanceof LockQueue));
  }

  /**
   * The call that left the program's code; then its innermost frames, the innermost of each further
   * library, and the outermost.
   */
  public List<String> where() {
    return where(stack);
  }

  static List<String> where(List<StackTraceElement> stack) {
    List<StackTraceElement> own = stack.stream().filter(Activity::isPrograms).toList();
    if (own.isEmpty()) {
      return stack.stream().limit(1).map(frame -> "in " + method(frame)).toList();
    }
    StringBuilder lines = new StringBuilder();
    int innermost = stack.indexOf(own.get(0));
    if (innermost > 0) {
      lines.append("in ").append(method(stack.get(innermost - 1))).append('\n');
    }
    Set<String> libraries = new HashSet<>();
    boolean skipping = false;
    for (int index = 0; index < own.size(); index++) {
      StackTraceElement frame = own.get(index);
      boolean shown =
          libraries.add(libraryOf(frame)) || index < MOST_FRAMES || index == own.size() - 1;
      if (shown) {
        lines.append(
            "at %s(%s:%s)\n".formatted(method(frame), frame.getFileName(), frame.getLineNumber()));
      } else if (!skipping) {
        lines.append("...\n");
      }
      skipping = !shown;
    }
    return lines.toString().lines().toList();
  }

  /** The thread's state in words. */
  public String state() {
    return thread.getState().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** The first two parts of the package's name, such as org.apache. */
  private static String libraryOf(StackTraceElement frame) {
    List<String> parts = List.of(frame.getClassName().split("\\.", -1));
    return String.join(".", parts.subList(0, Math.min(2, parts.size() - 1)));
  }

  private static String method(StackTraceElement frame) {
    return frame.getClassName() + "." + frame.getMethodName();
  }

  private static boolean isPrograms(StackTraceElement frame) {
    String type = frame.getClassName();
    return !type.contains("$$Lambda") && PLATFORM.stream().noneMatch(type::startsWith);
  }
}
