package dev.baton.benchmarks.survey;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.baton.Combinable;
import dev.baton.Parallel;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The parallel algorithms, but for the sorts: the JDK sorts so few elements on one thread. */
@SuppressWarnings("ReturnValueIgnored") // Work that crosses threads cannot be optimized away.
final class LoopContests {
  private static final String STREAM = "parallel stream";

  static final List<Contest> ALL =
      List.of(
          new Contest(
              "`forRange`",
              STREAM,
              arena -> Parallel.forRange(0, arena.size, arena::store),
              arena -> indices(arena).forEach(arena::store)),
          new Contest(
              "`reduceLong`",
              STREAM,
              arena -> Parallel.reduceLong(0, arena.size, 0, arena::work, Long::sum),
              arena -> indices(arena).mapToLong(arena::work).sum()),
          new Contest(
              "`map`",
              STREAM,
              arena -> Parallel.map(arena.words, LoopContests::shout),
              arena -> arena.words.parallelStream().map(LoopContests::shout).toList()),
          new Contest(
              "`collect`",
              STREAM,
              arena -> Parallel.collect(arena.words, groupingBy(LoopContests::last, counting())),
              arena ->
                  arena.words.parallelStream().collect(groupingBy(LoopContests::last, counting()))),
          new Contest(
              "`findFirst`",
              STREAM,
              arena -> Parallel.findFirst(0, arena.size, n -> isWanted(arena, n)),
              arena -> indices(arena).filter(n -> isWanted(arena, n)).findFirst()),
          new Contest(
              "`collect` of a stream",
              STREAM,
              arena -> Parallel.collect(shouted(arena.words.stream()), toSet()),
              arena -> shouted(arena.words.parallelStream()).collect(toSet())),
          new Contest("`Combinable`", "LongAdder", LoopContests::combine, LoopContests::add));

  private LoopContests() {}

  private static IntStream indices(Arena arena) {
    return IntStream.range(0, arena.size).parallel();
  }

  private static String shout(String word) {
    return word.toUpperCase(Locale.ROOT);
  }

  private static Stream<String> shouted(Stream<String> words) {
    return words.filter(word -> last(word) > '9').map(LoopContests::shout);
  }

  private static char last(String word) {
    return word.charAt(word.length() - 1);
  }

  private static boolean isWanted(Arena arena, int index) {
    return arena.work(index) % 7 == 0 && index > arena.size * 3 / 4;
  }

  private static void combine(Arena arena) {
    Combinable<long[]> sums = new Combinable<>(() -> new long[1]);
    Parallel.forRange(0, arena.size, n -> sums.local()[0] += arena.work(n));
    sums.forEach(sum -> arena.results[0] += sum[0]);
  }

  private static void add(Arena arena) {
    LongAdder sum = new LongAdder();
    indices(arena).forEach(n -> sum.add(arena.work(n)));
    arena.results[0] += sum.sum();
  }
}
