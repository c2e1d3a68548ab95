package dev.baton.cli.run;

import dev.baton.batch.input.Grouping;
import dev.baton.batch.units.Quantities;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a job several values. */
final class GroupOptions {
  @Option(
      names = {"-n", "--max-args"},
      paramLabel = "N",
      description = "Give each job up to N values.")
  @Nullable Integer values;

  @Option(
      names = {"-N", "--max-replace-args"},
      paramLabel = "N",
      description =
          "As -n, as {1} to {N}, and repeat the word around {}. -N0 reads one and passes none. With --pipe: N records for each job.")
  @Nullable Integer numbered;

  @Option(
      names = "-L",
      paramLabel = "N",
      description =
          "As -N, and a line that ends with a blank goes on. With --pipe: a record is N lines.")
  @Nullable Integer lines;

  @Option(
      names = "-X",
      description = "As many values as fit in a command; repeat the word around {} for each.")
  boolean manyWords;

  @Option(
      names = "-m",
      description = "As many values as fit in a command. The last are divided among the slots.")
  boolean many;

  boolean isUsed() {
    return count() != null || lines != null || isUnbounded();
  }

  boolean isUnbounded() {
    return many || manyWords;
  }

  /** What {@code -N} or {@code -n} says. */
  @Nullable Integer count() {
    Integer count = numbered != null ? numbered : values;
    if (count != null) {
      Quantities.atLeast(0, count, numbered != null ? "-N" : "-n");
    }
    return count;
  }

  /** With {@code -q} a placeholder stands in quotes, and each value needs its own. */
  Grouping grouping(boolean quoted, IntSupplier slots) {
    Integer count = count();
    int rows =
        count != null
            ? count
            : lines != null
                ? (int) Quantities.atLeast(0, lines, "-L")
                : isUnbounded() ? Integer.MAX_VALUE : 1;
    boolean repeatsWords =
        manyWords || (quoted && rows > 1) || (!many && (numbered != null || lines != null));
    return new Grouping(rows, repeatsWords, lines != null, isUnbounded() ? slots.getAsInt() : 0);
  }
}
