package dev.baton.batch.template;

/** Quoting for bash. */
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
