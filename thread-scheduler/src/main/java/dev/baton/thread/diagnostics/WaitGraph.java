package dev.baton.thread.diagnostics;

import com.google.common.collect.Lists;
import dev.baton.fork.ForkGroup;
import dev.baton.locks.LockQueue;
import dev.baton.resource.kernel.Modules;
import dev.baton.thread.recording.WaitSubjects;
import dev.baton.thread.tasks.TaskFuture;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waiter;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who waits for whom, among all the process's threads: for Baton's task groups, locks and futures,
 * and for the JVM's monitors, locks and static initialisers. Taking it needs no worker, and no lock
 * that a task can hold.
 */
public final class WaitGraph {
  private final Map<Thread, Activity> activities = new LinkedHashMap<>();
  private final Map<Thread, List<Thread>> awaited = new HashMap<>();

  /** The threads that are in a task of each group, or of one within it. Outer groups come first. */
  private final Map<ForkGroup, List<Thread>> members = new LinkedHashMap<>();

  /** Looks at every platform thread, the given contexts and the given virtual threads. */
  public WaitGraph(List<ExecutionContext> known, List<Thread> virtual) {
    // Waits are read before stacks, and checked again after, so that the two belong together.
    Set<ExecutionContext> contexts = new HashSet<>(known);
    Stream.concat(Thread.getAllStackTraces().keySet().stream(), virtual.stream())
        .map(WaitSubjects::sleeperOn)
        .filter(Objects::nonNull)
        .forEach(contexts::add);
    Map<Thread, Waiter> waiters = new HashMap<>();
    for (ExecutionContext context : contexts) {
      Waiter waiter = context.waiting;
      if (waiter != null) {
        waiters.put(context.thread(), waiter);
      }
      for (ForkGroup group : Lists.reverse(WaitSubjects.groupsAround(context))) {
        members.computeIfAbsent(group, unused -> new ArrayList<>()).add(context.thread());
      }
    }
    Map<Thread, StackTraceElement[]> stacks = new HashMap<>(Thread.getAllStackTraces());
    virtual.forEach(thread -> stacks.put(thread, thread.getStackTrace()));
    readThreads(stacks, waiters);
    forgetEndedWaits();
  }

  @SuppressWarnings("deprecation") // Thread.threadId() is newer than Java 17.
  private void readThreads(Map<Thread, StackTraceElement[]> stacks, Map<Thread, Waiter> waiters) {
    List<Thread> threads = new ArrayList<>(stacks.keySet());
    threads.sort(Comparator.comparingLong(Thread::getId));
    Map<Long, Thread> byId = new HashMap<>();
    threads.forEach(thread -> byId.put(thread.getId(), thread));
    // A depth above zero makes the JVM read all threads at one instant.
    @Nullable ThreadInfo @Nullable [] infos =
        Modules.MANAGEMENT
            ? ManagementFactory.getThreadMXBean()
                .getThreadInfo(threads.stream().mapToLong(Thread::getId).toArray(), 1)
            : null;
    Map<String, Thread> initialisers = initialisers(stacks);
    // The JVM's thread dump is costly, and a deadlock needs an initialiser that is itself waiting.
    Map<Long, String> awaitedClasses =
        Modules.MANAGEMENT
                && initialisers.values().stream()
                    .anyMatch(each -> each.getState() != Thread.State.RUNNABLE)
            ? ClassWaits.read()
            : Map.of();
    for (int index = 0; index < threads.size(); index++) {
      Thread thread = threads.get(index);
      Waiter waiter = waiters.get(thread);
      ThreadInfo info = infos == null ? null : infos[index];
      String awaitedClass = awaitedClasses.get(thread.getId());
      Thread owner =
          awaitedClass != null
              ? initialisers.get(awaitedClass)
              : info == null ? null : byId.get(info.getLockOwnerId());
      awaited.put(thread, waiter != null ? finishers(waiter.subject()) : listOf(owner));
      activities.put(
          thread, new Activity(thread, waiter, awaitedClass, info, List.of(stacks.get(thread))));
    }
  }

  /** Who is initialising each class, by its name. */
  private static Map<String, Thread> initialisers(Map<Thread, StackTraceElement[]> stacks) {
    Map<String, Thread> initialisers = new HashMap<>();
    stacks.forEach(
        (thread, stack) ->
            Stream.of(stack)
                .filter(frame -> frame.getMethodName().equals("<clinit>"))
                .forEach(frame -> initialisers.put(frame.getClassName(), thread)));
    return initialisers;
  }

  /** A wait that has ended meanwhile could close a cycle that never was. */
  private void forgetEndedWaits() {
    for (Activity activity : List.copyOf(activities.values())) {
      Waiter waiter = activity.waiter();
      if (waiter != null && waiter.isDecided()) {
        awaited.remove(activity.thread());
        activities.put(
            activity.thread(), new Activity(activity.thread(), null, null, null, activity.stack()));
      }
    }
  }

  private List<Thread> finishers(@Nullable Object subject) {
    if (subject instanceof LockQueue lock) {
      return lock.holders();
    }
    return subject instanceof TaskFuture<?> future
        ? listOf(future.runner())
        : subject instanceof ForkGroup group ? membersOf(group) : List.of();
  }

  private static List<Thread> listOf(@Nullable Thread thread) {
    return thread == null ? List.of() : List.of(thread);
  }

  /** Every thread, oldest first. */
  public List<Activity> activities() {
    return List.copyOf(activities.values());
  }

  public Activity activityOf(Thread thread) {
    return activities.getOrDefault(thread, new Activity(thread, null, null, null, List.of()));
  }

  /** The threads that must move before this one can. Nobody is known to owe an event. */
  public List<Thread> awaitedBy(Thread thread) {
    return awaited.getOrDefault(thread, List.of());
  }

  /** The task groups that have a running task. Each comes before those within it. */
  List<ForkGroup> groups() {
    return List.copyOf(members.keySet());
  }

  List<Thread> membersOf(ForkGroup group) {
    return members.getOrDefault(group, List.of());
  }

  /** Says what a thread waits for and who has that, or else its state. */
  String stateOf(Activity activity) {
    return activity.subject() == null
        ? activity.state()
        : waitOf(activity, awaitedBy(activity.thread()));
  }

  static String waitOf(Activity activity, List<Thread> awaited) {
    String by = activity.waitsForWork() ? ", run by " : ", held by ";
    return "waits for "
        + activity.subject()
        + (awaited.isEmpty() ? "" : by + Activity.names(awaited));
  }

  /** Returns cycles that share no thread. Each thread in one waits for the next. */
  public List<List<Thread>> cycles() {
    List<List<Thread>> cycles = new ArrayList<>();
    Set<Thread> visited = new HashSet<>();
    for (Thread start : activities.keySet()) {
      if (visited.add(start)) {
        List<Thread> cycle = firstCycleFrom(start, visited);
        if (!cycle.isEmpty()) {
          cycles.add(cycle);
        }
      }
    }
    return cycles;
  }

  /** A depth-first search without recursion, as a chain of waits can be thousands long. */
  private List<Thread> firstCycleFrom(Thread start, Set<Thread> visited) {
    List<Thread> path = new ArrayList<>(List.of(start));
    Set<Thread> onPath = new HashSet<>(path);
    Deque<Iterator<Thread>> untried = new ArrayDeque<>(List.of(awaitedBy(start).iterator()));
    while (!untried.isEmpty()) {
      if (!untried.getFirst().hasNext()) {
        untried.removeFirst();
        onPath.remove(path.remove(path.size() - 1));
        continue;
      }
      Thread next = untried.getFirst().next();
      if (onPath.contains(next)) {
        // Caught between being granted a lock and hearing of it, a thread seems to wait for itself.
        if (next != path.get(path.size() - 1)) {
          return path.subList(path.indexOf(next), path.size());
        }
      } else if (visited.add(next)) {
        path.add(next);
        onPath.add(next);
        untried.addFirst(awaitedBy(next).iterator());
      }
    }
    return List.of();
  }
}
