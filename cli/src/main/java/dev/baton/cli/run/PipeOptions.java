package dev.baton.cli.run;

import dev.baton.batch.BatchException;
import dev.baton.batch.input.Cutting;
import dev.baton.batch.template.Shell;
import dev.baton.batch.units.Quantities;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that cut the input into blocks for the jobs' stdin. */
final class PipeOptions {
  @Option(
      names = "--pipe",
      description = "Cut stdin into blocks, and give each job one on its stdin.")
  boolean pipe;

  @Option(
      names = {"--pipepart", "--pipe-part"},
      description = "As --pipe, for the regular files after -a or ::::, with less copying.")
  boolean parts;

  @Option(
      names = {"--block", "--block-size"},
      paramLabel = "SIZE",
      description =
          "The size of a block (default: 1M); k is 1000 and K 1024. With --pipepart, a negative number gives so many blocks for each slot (default: -10).")
  @Nullable String size;

  @Option(names = "--recstart", paramLabel = "TEXT", description = "What a record starts with.")
  @Nullable String recordStart;

  @Option(
      names = "--recend",
      paramLabel = "TEXT",
      description = "What a record ends with (default: a newline, unless --recstart is given).")
  @Nullable String recordEnd;

  boolean isUsed() {
    if (!pipe && !parts && (size != null || recordStart != null || recordEnd != null)) {
      throw new BatchException("--block, --recstart and --recend need --pipe or --pipepart");
    }
    return pipe || parts;
  }

  /**
   * How the input is cut.
   *
   * @param delimiter what {@code -0} or {@code -d} says
   */
  Cutting cutting(
      GroupOptions groups,
      @Nullable String delimiter,
      @Nullable String header,
      boolean skipsFirstLine) {
    String start = recordStart == null ? "" : Shell.unescape(recordStart);
    String end =
        recordEnd != null
            ? Shell.unescape(recordEnd)
            : delimiter != null ? delimiter : recordStart == null ? "\n" : "";
    Integer count = groups.count();
    long records = count == null ? 0 : Quantities.atLeast(1, count, "with --pipe, -N");
    int multiple =
        groups.lines == null ? 1 : (int) Quantities.atLeast(1, groups.lines, "with --pipe, -L");
    if (groups.isUnbounded()) {
      throw new BatchException(
          "-X and -m put values into a command, so they cannot go with --pipe");
    } else if (parts && multiple > 1 && records == 0) {
      throw new BatchException("--pipepart does not count lines for -L; use --pipe, or add -N");
    } else if ((start + end).isEmpty() && (records > 0 || multiple > 1)) {
      throw new BatchException(
          "-N and -L count records, so --recstart or --recend must not be empty");
    }
    String lines = ":".equals(header) ? "1" : header;
    String expression =
        lines != null && lines.matches("\\d{1,9}") ? "(?:.*+(?:\\n|\\z)){" + lines + "}+" : lines;
    return new Cutting(size(), records, multiple, end, start, expression, skipsFirstLine);
  }

  private long size() {
    if (size == null) {
      return parts ? -10 : 1 << 20;
    } else if (!size.matches("-[1-9]\\d{0,5}")) {
      return Math.min(Quantities.atLeast(1, Quantities.parseBytes(size), "--block"), 1L << 60);
    } else if (!parts) {
      throw new BatchException("a negative --block needs --pipepart, which knows the input's size");
    }
    return Long.parseLong(size);
  }
}
