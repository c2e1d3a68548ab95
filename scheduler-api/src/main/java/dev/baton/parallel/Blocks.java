package dev.baton.parallel;

import java.util.function.IntConsumer;

/** A range cut into nearly equal blocks, for the passes of an algorithm that sizes its own work. */
record Blocks(int from, int to, int count) {
  private static final Partitioning ONE_AT_A_TIME = Partitioning.fixed(1);

  /** Copying or scanning fewer elements than this takes less time than waking a worker. */
  private static final int SMALLEST = 1 << 15;

  private static final int MOST = 256;

  interface Pass {
    void run(int from, int to);
  }

  /** Cuts a range for a pass that spends about a nanosecond on an element. */
  static Blocks of(int from, int to) {
    return new Blocks(from, to, Math.max(1, Math.min(MOST, (to - from) / SMALLEST)));
  }

  /** Runs tasks that are each worth a virtual processor. A single one simply runs here. */
  static void inParallel(int count, IntConsumer task) {
    if (count == 1) {
      task.accept(0);
      return;
    }
    Loop.run(
        0,
        count,
        ONE_AT_A_TIME,
        task,
        (loops, chunk) -> {
          for (int index = chunk.first, end = chunk.limit; index < end; index++) {
            task.accept(index);
          }
        });
  }

  /** Where a block starts, and the one before it ends. */
  int start(int block) {
    return from + (int) ((long) (to - from) * block / count);
  }

  void run(Pass pass) {
    inParallel(count, block -> pass.run(start(block), start(block + 1)));
  }

  /** Copies the range between two arrays. If cancelled it throws, but finishes the copy first. */
  @SuppressWarnings("SuspiciousSystemArraycopy")
  void copy(Object source, Object target) {
    Pass copy = (start, end) -> System.arraycopy(source, start, target, start, end - start);
    try {
      run(copy);
    } catch (RuntimeException | Error failure) {
      copy.run(from, to);
      throw failure;
    }
  }
}
