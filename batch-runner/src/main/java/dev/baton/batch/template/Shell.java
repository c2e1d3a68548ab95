package dev.baton.batch.template;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.batch.system.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

  /** Reads {@code \n}, {@code \t}, {@code \r}, {@code \\}, and octal and hexadecimal bytes. */
  public static String unescape(String text) {
    String bytes =
        Pattern.compile("\\\\([ntr\\\\]|[0-3]?[0-7]{1,2}|x\\p{XDigit}{1,2})")
            .matcher(new String(Bytes.encode(text), ISO_8859_1))
            .replaceAll(
                escape -> Matcher.quoteReplacement(String.valueOf(character(escape.group(1)))));
    return Bytes.decode(bytes.getBytes(ISO_8859_1));
  }

  private static char character(String escape) {
    int named = "ntr\\".indexOf(escape.charAt(0));
    if (named >= 0) {
      return "\n\t\r\\".charAt(named);
    }
    return (char)
        (escape.startsWith("x")
            ? Integer.parseInt(escape.substring(1), 16)
            : Integer.parseInt(escape, 8));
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
