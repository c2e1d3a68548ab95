package dev.baton.batch.spec;

import dev.baton.batch.BatchException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * When a run gives up early, as GNU parallel's {@code --halt}.
 *
 * @param now whether running jobs are ended too, rather than left to finish
 * @param percent whether the threshold is a percentage of all jobs
 */
public record Halt(boolean now, Trigger trigger, double threshold, boolean percent) {
  public static final Halt NEVER = new Halt(false, Trigger.FAIL, Double.POSITIVE_INFINITY, false);

  /** The jobs that count towards the threshold. */
  public enum Trigger {
    FAIL,
    SUCCESS,
    DONE
  }

  /** Parses {@code never}, {@code now,fail=1}, {@code soon,success=20%} and the like. */
  public static Halt parse(String text) {
    return switch (text) {
      case "never", "0" -> NEVER;
      case "1" -> parse("soon,fail=1");
      case "2" -> parse("now,fail=1");
      default -> parseRule(text);
    };
  }

  private static Halt parseRule(String text) {
    Matcher rule =
        Pattern.compile("(now|soon),(fail|success|done)=(\\d+(?:\\.\\d+)?)(%?)").matcher(text);
    if (!rule.matches() || Double.parseDouble(rule.group(3)) == 0) {
      throw new BatchException(
          "\"" + text + "\" is not a halt rule; write never, or now|soon,fail|success|done=N|N%");
    }
    if (!rule.group(4).isEmpty() && Double.parseDouble(rule.group(3)) > 100) {
      throw new BatchException("\"" + text + "\" would never halt: the most is 100%");
    }
    return new Halt(
        rule.group(1).equals("now"),
        Trigger.valueOf(rule.group(2).toUpperCase(Locale.ROOT)),
        Double.parseDouble(rule.group(3)),
        !rule.group(4).isEmpty());
  }

  /** Whether these counts halt a run of {@code total} jobs. */
  public boolean reached(long succeeded, long failed, long total) {
    long count =
        switch (trigger) {
          case FAIL -> failed;
          case SUCCESS -> succeeded;
          case DONE -> succeeded + failed;
        };
    return percent ? total > 0 && 100.0 * count >= threshold * total : count >= threshold;
  }

  @Override
  public String toString() {
    return equals(NEVER)
        ? "never"
        : String.format(
                Locale.ROOT,
                "%s,%s=%f%s",
                now ? "now" : "soon",
                trigger,
                threshold,
                percent ? "%" : "")
            .toLowerCase(Locale.ROOT);
  }
}
