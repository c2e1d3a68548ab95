package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import com.google.common.io.Closer;
import dev.baton.Action;
import dev.baton.IntAction;
import dev.baton.Mapper;
import dev.baton.Parallel;
import dev.baton.Partitioner;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/** Parallel loops and algorithms. */
final class Loops {
  private Loops() {}

  static void visitEachOnce(Play play, Dice dice) {
    int size = dice.size(20_000);
    int slowEvery = Math.max(1, size / dice.size(20));
    int failing = dice.oneIn(5) ? dice.size(size) : -1;
    int nestedSize = dice.oneIn(4) ? dice.size(200) : 0;
    int salt = dice.size(1 << 30);
    AtomicIntegerArray visits = new AtomicIntegerArray(size);
    AtomicInteger running = new AtomicInteger();
    IntAction body =
        index -> {
          require(visits.incrementAndGet(index) == 1, "An iteration ran twice");
          if (index % slowEvery == 0) {
            running.incrementAndGet();
            try {
              Pastimes.any(new Dice((long) salt + index));
              int count = Parallel.reduceInt(0, nestedSize, 0, unused -> 1, Integer::sum);
              require(count == nestedSize, "A nested loop gave a partial result");
            } finally {
              running.decrementAndGet();
              Watchdog.noteProgress();
            }
          }
          if (failing > 0 && index % failing == failing - 1) {
            play.disturbance.fire();
            throw play.plant();
          }
        };
    Partitioner partitioner =
        dice.oneIn(6) ? Partitioner.concurrently(dice.size(16)) : anyPartitioner(dice);
    try {
      loop(size, partitioner, body, dice);
    } finally {
      require(running.get() == 0, "An iteration outlived its loop");
    }
    require(
        IntStream.range(0, size).allMatch(index -> visits.get(index) == 1),
        "A loop returned with iterations left out");
  }

  /** Runs a body for each index, through any of the loops. */
  static void loop(int size, Partitioner partitioner, IntAction body, Dice dice) {
    List<Integer> indexes = IntStream.range(0, size).boxed().toList();
    switch (dice.between(0, 5)) {
      case 0 -> Parallel.forLongRange(0, size, 1, partitioner, index -> body.run((int) index));
      case 1 ->
          Parallel.forSubranges(
              0,
              size,
              partitioner,
              (from, to) -> {
                for (int index = from; index < to; index++) {
                  body.run(index);
                }
              });
      case 2 -> Parallel.forEach(new ArrayDeque<>(indexes), partitioner, body::run);
      case 3 -> {
        Mapper<Integer, Integer> identity =
            index -> {
              body.run(index);
              return index;
            };
        require(Parallel.map(indexes, partitioner, identity).equals(indexes), "map is wrong");
      }
      default -> Parallel.forRange(0, size, partitioner, body);
    }
  }

  /** Any of those that take their width from the scheduler. */
  static Partitioner anyPartitioner(Dice dice) {
    return switch (dice.between(0, 5)) {
      case 0 -> Partitioner.staticRanges();
      case 1 -> Partitioner.fixedChunks(dice.size(500));
      case 2 -> Partitioner.affinity();
      default -> Partitioner.automatic();
    };
  }

  /** A loop has to reach the width that it asks for, in whatever way its iterations block. */
  static void waitForEachOther(Play play, Dice dice) throws IOException {
    int waiters = dice.size(6);
    List<Action> iterations = new ArrayList<>(Collections.nCopies(dice.size(300), () -> {}));
    try (Closer meetings = Closer.create()) {
      for (int left = waiters; left > 0; left--) {
        Meeting meeting = meetings.register(Meeting.any(play, dice));
        iterations.add(dice.between(0, iterations.size()), meeting::await);
        iterations.add(dice.between(0, iterations.size()), meeting::release);
      }
      loop(
          iterations.size(),
          Partitioner.concurrently(waiters + 1),
          index -> iterations.get(index).run(),
          dice);
    }
  }

  static void compareWithSequential(Play play, Dice dice) {
    int size = dice.size(30_000);
    int[] numbers = IntStream.range(0, size).map(unused -> dice.between(-size, size)).toArray();
    int[] expected = numbers.clone();
    List<Integer> boxed = new ArrayList<>(IntStream.of(numbers).boxed().toList());
    switch (dice.between(0, 5)) {
      case 0 -> {
        Arrays.sort(expected);
        try {
          Parallel.sort(numbers);
        } catch (RuntimeException failure) {
          Arrays.sort(numbers);
          require(Arrays.equals(numbers, expected), "A sort that failed lost elements");
          throw failure;
        }
      }
      case 1 -> {
        Arrays.sort(expected);
        Parallel.sort(boxed, Comparator.naturalOrder());
        Arrays.setAll(numbers, boxed::get);
      }
      case 2 -> {
        Arrays.setAll(expected, index -> numbers[index] + (index == 0 ? 0 : expected[index - 1]));
        Parallel.scan(numbers, Integer::sum);
      }
      case 3 -> {
        Arrays.setAll(expected, index -> -numbers[index]);
        Arrays.setAll(numbers, Parallel.map(boxed, number -> -number)::get);
      }
      case 4 -> {
        int wanted = dice.pick(boxed);
        require(
            Parallel.findFirst(0, size, index -> numbers[index] == wanted).orElse(-1)
                == boxed.indexOf(wanted),
            "findFirst is wrong");
      }
      default ->
          require(
              Parallel.reduceLong(0, size, 0, index -> numbers[index], Long::sum)
                  == IntStream.of(numbers).asLongStream().sum(),
              "A reduction is wrong");
    }
    require(Arrays.equals(numbers, expected), "An algorithm's result is wrong");
  }
}
