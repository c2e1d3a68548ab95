package dev.baton.benchmarks.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.xml.XmlEscapers;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the first {@link CoreTable} on standard input, and draws its ratios as an SVG chart. */
public final class Chart {
  /** A row with a count of bytes, which is one that races ForkJoinPool. */
  private static final Pattern ROW =
      Pattern.compile("\\| ([^|]+) \\|[^|]+\\|[^|]+\\| ([\\d.]+)x \\|[^|]+\\| \\d+ \\(\\d+\\) \\|");

  private static final int WIDTH = 720;
  private static final int LEFT = 220;
  private static final int LONGEST_BAR = 440;
  private static final int TOP = 40;
  private static final int ROW_HEIGHT = 24;

  private record Bar(String title, double ratio) {}

  private Chart() {}

  public static void main(String[] arguments) {
    List<Bar> bars =
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
            .lines()
            .dropWhile(line -> !line.startsWith("| Workload | Baton, µs | Peer, µs |"))
            .takeWhile(line -> line.startsWith("|"))
            .map(ROW::matcher)
            .filter(Matcher::matches)
            .map(row -> new Bar(row.group(1).replace("`", ""), Double.parseDouble(row.group(2))))
            .toList();
    if (bars.isEmpty()) {
      throw new IllegalArgumentException("Standard input does not hold the core table");
    }
    draw(bars);
  }

  private static void draw(List<Bar> bars) {
    double scale = LONGEST_BAR / bars.stream().mapToDouble(Bar::ratio).reduce(1, Math::max);
    int bottom = TOP + bars.size() * ROW_HEIGHT;
    print(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%1$d'"
            + " font-family='sans-serif' font-size='13' fill='#222'>",
        WIDTH, bottom + 30);
    print("<rect width='100%%' height='100%%' fill='white'/>");
    print(
        "<text x='%d' y='24' font-weight='bold'>Speed as a multiple of ForkJoinPool's</text>",
        LEFT);
    double even = LEFT + scale;
    for (int row = 0; row < bars.size(); row++) {
      Bar bar = bars.get(row);
      int y = TOP + row * ROW_HEIGHT;
      double length = bar.ratio * scale;
      print(
          "<text x='%d' y='%d' text-anchor='end'>%s</text>",
          LEFT - 8, y + 14, XmlEscapers.xmlContentEscaper().escape(bar.title));
      print(
          "<rect x='%d' y='%d' width='%.0f' height='18' fill='%s'/>",
          LEFT, y, length, bar.ratio < 1 ? "#c2571a" : "#2b6cb0");
      print(
          "<text x='%.0f' y='%d'>%.2fx</text>",
          Math.max(even, LEFT + length) + 6, y + 14, bar.ratio);
    }
    print("<path d='M%.0f %dV%d' stroke='#222' stroke-dasharray='3'/>", even, TOP - 4, bottom);
    print("<text x='%.0f' y='%d' text-anchor='middle'>ForkJoinPool</text>", even, bottom + 16);
    print("</svg>");
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
