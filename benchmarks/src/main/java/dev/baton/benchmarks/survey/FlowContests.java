package dev.baton.benchmarks.survey;

import static dev.baton.benchmarks.survey.Contest.FORK_JOIN;

import dev.baton.Channel;
import dev.baton.Pipeline;
import dev.baton.TaskGroup;
import dev.baton.TaskSet;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Channels, pipelines, task sets and limited groups, beside what one would write without them. */
@SuppressWarnings("FutureReturnValueIgnored") // The results come through a queue.
final class FlowContests {
  private static final int CAPACITY = 64;
  private static final int LIMIT = 8;

  static final List<Contest> ALL =
      List.of(
          new Contest(
              "`Channel`", "ArrayBlockingQueue", FlowContests::channel, FlowContests::queue),
          new Contest(
              "`Pipeline`",
              "parallel stream",
              arena ->
                  Pipeline.from(indices(arena).boxed())
                      .map(arena::work)
                      .forEach(value -> arena.results[0] += value),
              arena ->
                  indices(arena)
                      .parallel()
                      .mapToLong(arena::work)
                      .forEachOrdered(value -> arena.results[0] += value)),
          new Contest(
              "`TaskSet.awaitNext`", FORK_JOIN, FlowContests::taskSet, FlowContests::completions),
          new Contest(
              "`TaskGroup` with a limit",
              FORK_JOIN,
              FlowContests::limitedGroup,
              FlowContests::window));

  private FlowContests() {}

  private static IntStream indices(Arena arena) {
    return IntStream.range(0, arena.size);
  }

  private static void channel(Arena arena) throws InterruptedException {
    Channel<Long> values = Channel.bounded(CAPACITY);
    arena.scheduler.submit(
        () -> {
          for (int index = 0; index < arena.size; index++) {
            values.send(arena.work(index));
          }
          return true;
        });
    for (int index = 0; index < arena.size; index++) {
      arena.results[index] = values.receive();
    }
  }

  private static void queue(Arena arena) throws InterruptedException {
    BlockingQueue<Long> values = new ArrayBlockingQueue<>(CAPACITY);
    arena.singleThread.submit(
        () -> {
          for (int index = 0; index < arena.size; index++) {
            values.put(arena.work(index));
          }
          return true;
        });
    for (int index = 0; index < arena.size; index++) {
      arena.results[index] = values.take();
    }
  }

  private static void taskSet(Arena arena) throws InterruptedException {
    try (TaskSet<Long> tasks = TaskSet.open()) {
      indices(arena).forEach(index -> tasks.fork(() -> arena.work(index)));
      for (int index = 0; index < arena.size; index++) {
        arena.results[index] = tasks.awaitNext().result();
      }
    }
  }

  private static void completions(Arena arena) throws Exception {
    CompletionService<Long> tasks = new ExecutorCompletionService<>(arena.pool);
    indices(arena).forEach(index -> tasks.submit(() -> arena.work(index)));
    for (int index = 0; index < arena.size; index++) {
      arena.results[index] = tasks.take().get();
    }
  }

  private static void limitedGroup(Arena arena) {
    try (TaskGroup group = TaskGroup.open(LIMIT)) {
      indices(arena).forEach(index -> group.run(() -> arena.store(index)));
      group.await();
    }
  }

  private static void window(Arena arena) throws Exception {
    Queue<Future<?>> window = new ArrayDeque<>();
    for (int index = 0; index < arena.size; index++) {
      int item = index;
      if (window.size() == LIMIT) {
        window.remove().get();
      }
      window.add(arena.pool.submit(() -> arena.store(item)));
    }
    for (Future<?> rest : window) {
      rest.get();
    }
  }
}
