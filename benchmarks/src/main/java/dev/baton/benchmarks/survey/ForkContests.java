package dev.baton.benchmarks.survey;

import dev.baton.Parallel;
import dev.baton.Task;
import dev.baton.TaskGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;

/** Task groups and joins. From an outside thread, the JDK's tasks go to its common pool. */
final class ForkContests {
  private static final String PEER = "RecursiveAction";

  static final List<Contest> ALL =
      List.of(
          new Contest("`TaskGroup`, flat", PEER, ForkContests::flatGroup, ForkContests::flatForks),
          new Contest(
              "`TaskGroup`, recursive",
              PEER,
              arena -> sumWithGroups(arena, 0, arena.size),
              arena -> new Sum(arena, 0, arena.size).invoke()),
          new Contest(
              "`Parallel.join`",
              PEER,
              arena -> sumWithJoins(arena, 0, arena.size),
              arena -> new Sum(arena, 0, arena.size).invoke()),
          new Contest(
              "`Parallel.invoke` of 3", PEER, ForkContests::invokeThree, ForkContests::forkThree));

  private ForkContests() {}

  private static void flatGroup(Arena arena) {
    try (TaskGroup group = TaskGroup.open()) {
      for (int index = 0; index < arena.size; index++) {
        int item = index;
        group.run(() -> arena.store(item));
      }
      group.await();
    }
  }

  private static void flatForks(Arena arena) {
    List<ForkJoinTask<?>> tasks = new ArrayList<>();
    for (int index = 0; index < arena.size; index++) {
      tasks.add(storing(arena, index));
    }
    ForkJoinTask.invokeAll(tasks);
  }

  private static ForkJoinTask<?> storing(Arena arena, int index) {
    return ForkJoinTask.adapt(() -> arena.store(index));
  }

  private static long sumWithGroups(Arena arena, int from, int to) {
    if (to - from == 1) {
      return arena.work(from);
    }
    int middle = (from + to) >>> 1;
    try (TaskGroup group = TaskGroup.open()) {
      Task<Long> left = group.fork(() -> sumWithGroups(arena, from, middle));
      long right = sumWithGroups(arena, middle, to);
      group.await();
      return left.result() + right;
    }
  }

  private static long sumWithJoins(Arena arena, int from, int to) {
    int middle = (from + to) >>> 1;
    return to - from == 1
        ? arena.work(from)
        : Parallel.join(
            () -> sumWithJoins(arena, from, middle),
            () -> sumWithJoins(arena, middle, to),
            Long::sum);
  }

  private static void invokeThree(Arena arena) {
    for (int index = 0; index < arena.size / 10; index += 3) {
      int first = index;
      Parallel.invoke(
          () -> arena.store(first), () -> arena.store(first + 1), () -> arena.store(first + 2));
    }
  }

  private static void forkThree(Arena arena) {
    for (int first = 0; first < arena.size / 10; first += 3) {
      ForkJoinTask.invokeAll(
          storing(arena, first), storing(arena, first + 1), storing(arena, first + 2));
    }
  }

  @SuppressWarnings("serial")
  private static final class Sum extends RecursiveAction {
    private final Arena arena;
    private final int from;
    private final int to;
    private long result;

    Sum(Arena arena, int from, int to) {
      this.arena = arena;
      this.from = from;
      this.to = to;
    }

    @Override
    protected void compute() {
      result = sum(arena, from, to);
    }

    private static long sum(Arena arena, int from, int to) {
      if (to - from == 1) {
        return arena.work(from);
      }
      int middle = (from + to) >>> 1;
      Sum left = new Sum(arena, from, middle);
      left.fork();
      long right = sum(arena, middle, to);
      left.join();
      return left.result + right;
    }
  }
}
