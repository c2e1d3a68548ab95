package dev.baton.batch.template;

import java.util.Arrays;
import java.util.List;

/** Writing and reading the text of bash commands. */
public final class Shell {
  private Shell() {}

  /** {@code text} as one word, quoted only if it has to be. */
  public static String word(String text) {
    return isPlain(text) ? text : quoted(text);
  }

  /** {@code text} in single quotes. */
  public static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  /** Splits between options, and between an option and its value, but not inside a value. */
  public static List<String> options(String text) {
    return Arrays.stream(text.strip().split("\\s+(?=-)", -1))
        .flatMap(
            option -> Arrays.stream(option.split("\\s+", option.matches("[^\\s=]+\\s.*") ? 2 : 1)))
        .map(word -> word.replaceFirst("^([^=]+=)?(['\"])(.*)\\2$", "$1$3"))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  /** Whether a command goes on after a line break that is neither quoted nor escaped. */
  public static boolean hasSeveralLines(String command) {
    String text = command.strip();
    if (text.indexOf('\n') < 0) {
      return false;
    }
    ShellScanner scanner = new ShellScanner(text);
    for (int at = 0; at < text.length(); at = scanner.advance(at)) {
      if (text.charAt(at) == '\n' && scanner.quoting() == Quoting.BARE) {
        return true;
      }
    }
    return false;
  }

  /** Whether {@code text} is a word that means itself wherever it stands. */
  static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > 'z' || !(Character.isLetterOrDigit(c) || "-_.+/".indexOf(c) >= 0)) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  /** {@code text} with a backslash before each of the {@code special} characters. */
  static String escape(String text, String special) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (special.indexOf(c) >= 0) {
        escaped.append('\\');
      }
      escaped.append(c);
    }
    return escaped.toString();
  }
}
