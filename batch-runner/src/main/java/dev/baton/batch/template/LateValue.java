package dev.baton.batch.template;

import java.util.function.Function;

/**
 * The placeholders that are filled when a job starts. Until then each stands in the command as a
 * NUL and a digit, which no real command can hold. A job's identity is taken in that form, so it
 * does not change with the job's position or placement, and the digits cannot change either.
 */
public enum LateValue {
  SEQUENCE("#", '0'),
  SLOT("%", '1'),
  CPUS("cpus", '2'),
  NODE("node", '3');

  private static final char MARK = '\0';

  final String key;
  private final char code;

  LateValue(String key, char code) {
    this.key = key;
    this.code = code;
  }

  String marker() {
    return String.valueOf(MARK) + code;
  }

  /** Whether {@code text} has this one open. */
  public boolean isIn(String text) {
    return occursIn(text) && text.contains(marker());
  }

  /** Whether {@code text} still has any of these open. */
  public static boolean occursIn(String text) {
    return text.indexOf(MARK) >= 0;
  }

  /** Fills the open placeholders. The values are numbers, so they need no quoting. */
  public static String fill(String text, Function<LateValue, String> values) {
    if (!occursIn(text)) {
      return text;
    }
    for (LateValue late : values()) {
      text = text.replace(late.marker(), values.apply(late));
    }
    return text;
  }

  /** {@code text} with the open placeholders as the user wrote them. */
  public static String show(String text) {
    return fill(text, late -> "{" + late.key + "}");
  }
}
