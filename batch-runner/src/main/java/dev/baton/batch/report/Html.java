package dev.baton.batch.report;

import com.google.common.html.HtmlEscapers;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.output.Console;

/** A page being written. Markup comes only from templates; every value is escaped. */
final class Html {
  private static final int LONGEST_TEXT = 5000;

  private final StringBuilder page = new StringBuilder();

  /** Appends a template, with the next value in place of each {@code {}}. */
  void add(String template, Object... values) {
    int from = 0;
    for (Object value : values) {
      int at = template.indexOf("{}", from);
      page.append(template, from, at).append(text(value));
      from = at + 2;
    }
    page.append(template, from, template.length()).append('\n');
  }

  /** Appends text whose line breaks are kept. */
  void addLines(String text) {
    page.append("<pre>");
    text.replace("\t", "  ").lines().forEach(line -> add("{}", line));
    page.append("</pre>\n");
  }

  private static String text(Object value) {
    if (value instanceof Double number) {
      return Double.toString(Math.round(number * 1000) / 1000.0);
    }
    String text = value.toString();
    String shown = text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    return HtmlEscapers.htmlEscaper().escape(Console.printable(shown));
  }

  /** The style class of an attempt. */
  static String kind(Attempt attempt) {
    return switch (attempt.state()) {
      case SUCCEEDED -> "succeeded";
      case FAILED, BLOCKED -> "failed";
      case RETRIED -> "retried";
      case STARTED, STOPPED -> "stopped";
    };
  }

  /** What became of an attempt, in words. */
  static String verdict(Attempt attempt) {
    return switch (attempt.state()) {
      case SUCCEEDED -> "succeeded";
      case FAILED, BLOCKED -> attempt.outcome().describe();
      case RETRIED -> attempt.outcome().describe() + ", tried again";
      case STARTED, STOPPED -> "unfinished";
    };
  }

  @Override
  public String toString() {
    return page.toString();
  }
}
