package dev.baton.thread.diagnostics;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.GroupState;
import dev.baton.internal.Host;
import dev.baton.thread.recording.WaitSubjects;
import dev.baton.waiting.Waiter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Points out the task groups whose wait may never end, though no cycle passes through them. */
final class StuckGroups {
  /** A service may have thousands of requests stuck in the same way. */
  private static final int MOST_ENTRIES = 10;

  private final WaitGraph graph;
  private final Predicate<Thread> hasWaitedLong;
  private final Page page;
  private int found;

  StuckGroups(WaitGraph graph, Predicate<Thread> hasWaitedLong, Page page) {
    this.graph = graph;
    this.hasWaitedLong = hasWaitedLong;
    this.page = page;
  }

  /**
   * @param shown the threads of the dump, one of which a group must have to do with
   * @param explained threads that the dump has already shown to be stuck
   * @param still the schedulers that had no core and no queued task all through the dump
   */
  void pointOut(Set<Thread> shown, Set<Thread> explained, Set<Host> still) {
    List<ForkGroup> groups =
        graph.groups().stream()
            .filter(group -> graph.membersOf(group).stream().anyMatch(shown::contains))
            .toList();
    Set<Thread> named = new HashSet<>(explained);
    for (ForkGroup group : groups) {
      GroupState state = GroupState.of(group);
      if (state.failure() != null || state.cancelled()) {
        pointOutNotStopped(group, state);
        named.addAll(graph.membersOf(group));
      }
    }
    // Outermost first, so that a nest of groups makes one entry.
    for (ForkGroup group : groups) {
      List<Thread> members = graph.membersOf(group);
      if (members.stream().allMatch(each -> !named.contains(each) && waitsForGood(each))
          && GroupState.of(group).unfinished()) {
        pointOutWaiting(group);
        named.addAll(members);
      }
    }
    graph.activities().forEach(activity -> pointOutIfLost(activity, still));
    if (found > MOST_ENTRIES) {
      page.line(0, "%s more task groups like these are left out", found - MOST_ENTRIES);
    }
  }

  private void pointOutNotStopped(ForkGroup group, GroupState state) {
    if (++found > MOST_ENTRIES) {
      return;
    }
    Throwable failure = state.failure();
    page.line(
        0,
        "NOT STOPPED: %s %s, and cannot end until its running tasks do",
        WaitSubjects.describe(group),
        failure == null ? "is cancelled" : "has failed");
    if (failure != null) {
      page.line(1, "its wait will throw %s", describe(failure));
      page.lines(2, Activity.where(List.of(failure.getStackTrace())));
    }
    listMembers(group);
  }

  /** The message comes from the program's code, which must not spoil the dump. */
  private static String describe(Throwable failure) {
    try {
      return failure.toString();
    } catch (RuntimeException broken) {
      return failure.getClass().getName();
    }
  }

  private boolean waitsForGood(Thread thread) {
    return graph.activityOf(thread).awaitedGroup() != null
        || (thread.getState() == Thread.State.WAITING && hasWaitedLong.test(thread));
  }

  private void pointOutWaiting(ForkGroup group) {
    // Tasks that only wait for groups are waiting for queued work, which is no fault of theirs.
    if (graph.membersOf(group).stream()
            .allMatch(each -> graph.activityOf(each).awaitedGroup() != null)
        || ++found > MOST_ENTRIES) {
      return;
    }
    page.line(
        0,
        "WAITING: %s cannot finish by itself: every task that has begun waits without a timeout",
        WaitSubjects.describe(group));
    listMembers(group);
  }

  private void listMembers(ForkGroup group) {
    Map<List<String>, List<Thread>> alike = new LinkedHashMap<>();
    for (Thread member : graph.membersOf(group)) {
      Activity activity = graph.activityOf(member);
      List<String> lines = new ArrayList<>(List.of(graph.stateOf(activity)));
      lines.addAll(activity.where());
      alike.computeIfAbsent(lines, unused -> new ArrayList<>()).add(member);
    }
    alike.entrySet().stream()
        .limit(MOST_ENTRIES)
        .forEach(
            entry -> {
              List<String> lines = entry.getKey();
              page.line(1, "%s, %s", Activity.names(entry.getValue()), lines.get(0));
              page.lines(2, lines.subList(1, lines.size()));
            });
  }

  /** A group that counts a task which is nowhere. That would be a fault in Baton. */
  private void pointOutIfLost(Activity activity, Set<Host> still) {
    ForkGroup group = activity.awaitedGroup();
    Waiter waiter = activity.waiter();
    if (group == null || waiter == null || !graph.membersOf(group).isEmpty()) {
      return;
    }
    GroupState state = GroupState.of(group);
    if (still.contains(state.host())
        && state.unfinished()
        && !waiter.isDecided()
        && ++found <= MOST_ENTRIES) {
      page.line(
          0,
          "LOST: %s waits for %s, which counts a task that is neither running nor queued",
          activity.name(),
          WaitSubjects.describe(group));
      page.lines(2, activity.where());
    }
  }
}
