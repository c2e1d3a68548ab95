package dev.baton.batch.units;

import dev.baton.batch.BatchException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and times as people write and read them. */
public final class Quantities {
  private static final String NUMBER = "(\\d+(?:\\.\\d*)?|\\.\\d+) *";
  private static final String PREFIXES = "KMGT";
  private static final double LONGEST_SECONDS = 100 * 365 * 86_400.0;

  private Quantities() {}

  /** Parses {@code 512M}, {@code 1.5G} or {@code 2 GiB}. Units are powers of 1,024. */
  public static long parseSize(String text) {
    // A bare number is refused: it means bytes to GNU parallel and megabytes to Slurm.
    Matcher size = Pattern.compile("(?i)" + NUMBER + "([KMGT])(?:i?B)?").matcher(text.strip());
    if (!size.matches()) {
      throw new BatchException("\"" + text + "\" is not a size; write it like 500M or 4G");
    }
    int power = 1 + PREFIXES.indexOf(size.group(2).toUpperCase(Locale.ROOT));
    return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
  }

  /** Parses a size as GNU parallel does: {@code k} is 1,000, {@code K} and {@code Ki} are 1,024. */
  public static long parseBytes(String text) {
    Matcher size = Pattern.compile(NUMBER + "(?:([KMGTkmgt])(i?)B?)?").matcher(text.strip());
    if (!size.matches()) {
      throw new BatchException("\"" + text + "\" is not a size; write it like 500, 64k or 4G");
    }
    String unit = Objects.requireNonNullElse(size.group(2), " ");
    int base = Character.isLowerCase(unit.charAt(0)) && size.group(3).isEmpty() ? 1000 : 1024;
    return (long)
        (Double.parseDouble(size.group(1))
            * Math.pow(base, 1 + PREFIXES.indexOf(unit.toUpperCase(Locale.ROOT))));
  }

  /** Parses seconds, or a sum such as {@code 1h30m} in the units d, h, m, s and ms. */
  public static Duration parseDuration(String text) {
    String rest = text.strip().toLowerCase(Locale.ROOT);
    Matcher term = Pattern.compile(NUMBER + "(ms|[dhms]|$) *").matcher(rest);
    double seconds = 0;
    do {
      if (!term.lookingAt()) {
        throw new BatchException("\"" + text + "\" is not a time; write it like 90, 45s or 1h30m");
      }
      seconds += Double.parseDouble(term.group(1)) * secondsIn(term.group(2));
    } while (term.region(term.end(), rest.length()).regionStart() < rest.length());
    return Duration.ofNanos((long) (Math.min(seconds, LONGEST_SECONDS) * 1e9));
  }

  private static double secondsIn(String unit) {
    return switch (unit) {
      case "d" -> 86_400;
      case "h" -> 3_600;
      case "m" -> 60;
      case "ms" -> 0.001;
      default -> 1;
    };
  }

  /** Such as {@code 1.5G}. */
  public static String formatSize(long bytes) {
    int power = Math.max(1, Math.min(4, (63 - Long.numberOfLeadingZeros(bytes)) / 10));
    String number = String.format(Locale.ROOT, "%.1f", Math.scalb((double) bytes, -10 * power));
    return number.replace(".0", "") + PREFIXES.charAt(power - 1);
  }

  /** Such as {@code 250ms}, {@code 4.2s}, {@code 3m05s} or {@code 2h10m}. */
  public static String formatMillis(long millis) {
    long seconds = millis / 1000;
    if (seconds == 0) {
      return millis + "ms";
    } else if (seconds < 60) {
      return seconds + "." + millis % 1000 / 100 + "s";
    } else if (seconds < 3600) {
      return String.format(Locale.ROOT, "%dm%02ds", seconds / 60, seconds % 60);
    }
    return String.format(Locale.ROOT, "%dh%02dm", seconds / 3600, seconds / 60 % 60);
  }

  /** Such as {@code 1 job} or {@code 2 jobs}. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  public static long atLeast(long least, long value, String key) {
    if (value < least) {
      throw new BatchException(key + " must be at least " + least + ", not " + value);
    }
    return value;
  }

  public static Duration positive(Duration value, String key) {
    if (value.isNegative() || value.isZero()) {
      throw new BatchException(key + " must be longer than zero");
    }
    return value;
  }
}
