package dev.baton.thread.diagnostics;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Indented lines of text. No name that a program chose can break one in two. */
public final class Page {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private final StringBuilder text = new StringBuilder();

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the module path.
  public void line(int depth, String format, Object... values) {
    String line = CONTROL.matcher(format.formatted(values)).replaceAll("?");
    text.append("  ".repeat(depth)).append(line).append('\n');
  }

  public void lines(int depth, List<String> lines) {
    lines.forEach(line -> line(depth, "%s", line));
  }

  public static String time(long nanos) {
    return nanos >= 1_000_000_000
        ? String.format(Locale.ROOT, "%.1f s", nanos / 1e9)
        : String.format(Locale.ROOT, "%.1f ms", Math.max(0, nanos) / 1e6);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
