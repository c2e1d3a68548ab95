package dev.baton.batch.report;

import static dev.baton.batch.units.Quantities.formatMillis;

import dev.baton.batch.journal.Attempt;
import java.util.List;

/** Draws a row of bars for each CPU. */
final class Timeline {
  /** About what a browser draws without delay. With more, neighbouring bars are joined. */
  private static final int MOST_BARS = 20_000;

  private static final int TICKS = 4;
  private static final int MOST_ROOMY_LANES = 32;

  private final Html html;
  private final Chronicle chronicle;

  Timeline(Html html, Chronicle chronicle) {
    this.html = html;
    this.chronicle = chronicle;
  }

  void draw(List<Lanes.Group> groups) {
    List<Lanes.Lane> lanes = groups.stream().flatMap(group -> group.lanes().stream()).toList();
    boolean crowded = lanes.stream().mapToLong(lane -> lane.attempts().size()).sum() > MOST_BARS;
    long grain = crowded ? chronicle.length() * lanes.size() / MOST_BARS + 1 : 0;
    html.add("<div class=\"timeline {}\">", lanes.size() > MOST_ROOMY_LANES ? "tight" : "roomy");
    for (Lanes.Group group : groups) {
      double used = 100.0 * group.busyMillis() / group.lanes().size() / chronicle.length();
      html.add("<h3>{} <small>{}% busy</small></h3>", group.title(), Math.round(used));
      for (Lanes.Lane lane : group.lanes()) {
        html.add("<div class=\"lane\"><span>CPU {}</span><svg role=\"img\">", lane.cpu());
        drawBars(lane.attempts(), grain);
        chronicle.starts().stream().skip(1).forEach(this::drawBreak);
        html.add("</svg></div>");
      }
    }
    html.add("<div class=\"axis\">");
    for (int tick = 0; tick <= TICKS; tick++) {
      html.add(
          "<span>{}</span>", tick == 0 ? "0" : formatMillis(chronicle.length() * tick / TICKS));
    }
    html.add("</div></div>");
  }

  /** Attempts that start within {@code grain} of each other become one bar, in the worst colour. */
  private void drawBars(List<Attempt> attempts, long grain) {
    int next = 0;
    while (next < attempts.size()) {
      Attempt first = attempts.get(next);
      Attempt worst = first;
      long end = 0;
      int count = 0;
      do {
        Attempt attempt = attempts.get(next++);
        worst = severity(attempt) > severity(worst) ? attempt : worst;
        end = Math.max(end, chronicle.clock(attempt.start()) + attempt.millis());
        count++;
      } while (next < attempts.size() && attempts.get(next).start() - first.start() < grain);
      long start = chronicle.clock(first.start());
      html.add(
          "<rect class=\"{}\" x=\"{}%\" width=\"{}%\" height=\"100%\"><title>{}{}: {}, {}</title></rect>",
          Html.kind(worst) + (grain > 0 ? " joined" : ""),
          percent(start),
          Math.max(0.1, percent(end - start)),
          count == 1 ? "" : count + " jobs, among them ",
          worst.title(),
          formatMillis(worst.millis()),
          Html.verdict(worst));
    }
  }

  private static int severity(Attempt attempt) {
    return switch (attempt.state()) {
      case SUCCEEDED -> 0;
      case RETRIED, STARTED, STOPPED -> 1;
      case FAILED, BLOCKED -> 2;
    };
  }

  private void drawBreak(long start) {
    double x = percent(chronicle.clock(start));
    html.add("<line x1=\"{}%\" x2=\"{}%\" y2=\"100%\"/>", x, x);
  }

  private double percent(long millis) {
    return 100.0 * millis / chronicle.length();
  }
}
