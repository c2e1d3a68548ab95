package dev.baton.batch.input;

/**
 * Blank rows that stand together in a file.
 *
 * @param line the line of the first
 */
public record Gap(String file, long line, long rows) {
  static final Gap NONE = new Gap("", 0, 0);

  /** Refuses a gap that the source paired with this one lacks: it may stand for a missing value. */
  void requireSame(Gap other) {
    if (rows < other.rows) {
      other.requireSame(this);
    } else if (rows > other.rows) {
      throw Text.refusal(
          file,
          line,
          "this line is blank, so it is unclear what the later lines pair with; delete it, or fill it in");
    }
  }
}
