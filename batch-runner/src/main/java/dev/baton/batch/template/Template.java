package dev.baton.batch.template;

import dev.baton.batch.BatchException;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.Token.Gap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Text with placeholders. In a command, each value is quoted to suit the place where it stands, so
 * that bash reads it as text, and outside quotes as one word.
 */
public final class Template {
  /** What stands for all the values, unless the user picks something else. */
  public static final String USUAL_MARKER = "{}";

  private final List<Gap> gaps;
  private final List<Span> spans;

  private Template(
      String text, @Nullable List<String> columns, String marker, @Nullable ShellScanner scanner) {
    if (text.indexOf('\0') >= 0) {
      throw new BatchException("a command or path cannot hold a NUL character");
    }
    List<Token> tokens = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      Quoting quoting = scanner == null ? Quoting.NONE : scanner.quoting();
      int depth = scanner == null ? 0 : scanner.depth();
      int close = opensPlaceholder(text, at) ? text.indexOf('}', at) : -1;
      String body = close < 0 ? null : text.substring(at + 1, close);
      Placeholder placeholder =
          body == null || body.isEmpty() ? null : Placeholder.parse(body, columns);
      int end = close + 1;
      if (placeholder == null && columns != null && text.startsWith(marker, at)) {
        placeholder = new Placeholder(0, "", null);
        end = at + marker.length();
      }
      if (placeholder != null) {
        escapeDollar(tokens);
        Gap gap =
            new Gap(
                placeholder,
                quoting,
                scanner != null && scanner.needsVariable(),
                scanner == null ? null : scanner.documentEnd(),
                isTouchy(text, at, end));
        tokens.add(new Token("", gap, quoting, depth, depth));
      } else if (body != null
          && text.startsWith("}}", close)
          && isEscaped(body, columns, quoting)) {
        tokens.add(new Token(body + '}', null, quoting, depth, depth));
        end = close + 2;
      } else {
        if (body != null && columns != null) {
          refuseMistake(body, columns, quoting);
        }
        end = scanner == null ? at + 1 : Math.min(scanner.advance(at), text.length());
        tokens.add(
            new Token(
                text.substring(at, end),
                null,
                quoting,
                depth,
                scanner == null ? 0 : scanner.depth()));
      }
      at = end;
    }
    gaps = tokens.stream().map(Token::gap).filter(Objects::nonNull).toList();
    spans = Span.cut(tokens);
  }

  /** A dollar sign just before a value would make code of it. */
  private static void escapeDollar(List<Token> tokens) {
    Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
    if (last != null
        && last.text().equals("$")
        && (last.quoting() == Quoting.BARE
            || last.quoting() == Quoting.DOUBLE_QUOTES
            || last.quoting() == Quoting.DOCUMENT)) {
      tokens.set(tokens.size() - 1, last.withText("\\$"));
    }
  }

  /**
   * A bash command.
   *
   * @param columns the names of the values, which is empty if they have none; null if there are no
   *     values, so that {@code {}} is left alone
   */
  public static Template shell(String text, @Nullable List<String> columns) {
    return shell(text, columns, USUAL_MARKER);
  }

  /** The same, with {@code marker} in place of {@code {}}. */
  public static Template shell(String text, @Nullable List<String> columns, String marker) {
    return new Template(text, columns, marker, new ShellScanner(text));
  }

  /** A path or another text that no shell will read. */
  public static Template plain(String text, @Nullable List<String> columns) {
    return plain(text, columns, USUAL_MARKER);
  }

  /** The same, with {@code marker} in place of {@code {}}. */
  public static Template plain(String text, @Nullable List<String> columns, String marker) {
    return new Template(text, columns, marker, null);
  }

  /** Whether a placeholder stands for one value, by its position or its column. */
  public boolean picksValues() {
    return gaps.stream().anyMatch(gap -> gap.placeholder().position() != 0);
  }

  /** Whether there is a placeholder other than {@code {cpus}} and {@code {node}}. */
  public boolean variesByJob() {
    return gaps.stream()
        .map(gap -> gap.placeholder().late())
        .anyMatch(late -> late != LateValue.CPUS && late != LateValue.NODE);
  }

  /** The text for one row. Any {@link LateValue} stays open. */
  public String fill(Row row) {
    return fill(row, 0, false);
  }

  /**
   * The text for a row that holds the values of several.
   *
   * @param width how many values it should have; those that it lacks are left out
   * @param repeatsWords whether the word around a placeholder is repeated for each value
   */
  public String fill(Row row, long width, boolean repeatsWords) {
    List<String> variables = new ArrayList<>();
    StringBuilder filled = new StringBuilder();
    for (Span span : spans) {
      boolean repeats = repeatsWords && span.isWord();
      for (int round = 0; round < (repeats ? row.values().size() : 1); round++) {
        filled.append(round > 0 ? " " : "");
        for (Token token : span.tokens()) {
          Gap gap = token.gap();
          if (gap == null) {
            filled.append(token.text());
          } else {
            Row values =
                repeats && gap.placeholder().isAll() ? Row.of(row.values().get(round)) : row;
            append(gap, values, width, variables, filled);
          }
        }
      }
    }
    refuseEarlyDocumentEnd(row, filled);
    return variables.isEmpty() ? filled.toString() : String.join(" ", variables) + "; " + filled;
  }

  private static void append(
      Gap gap, Row row, long width, List<String> variables, StringBuilder filled) {
    LateValue late = gap.placeholder().late();
    if (late != null) {
      filled.append(detached(gap, late.marker()));
      return;
    }
    String separator = "";
    for (String value : gap.placeholder().select(row, width)) {
      filled.append(separator).append(write(gap, value, variables));
      separator = " ";
    }
  }

  /** The path for one row. */
  public Path fillPath(Row row) {
    return toPath(fill(row));
  }

  /** The path for a row of a list, whose number is known from the start. */
  public Path fillPath(Row row, long width, long number) {
    String path = fill(row, width, false);
    return toPath(
        LateValue.occursIn(path)
            ? path.replace(LateValue.SEQUENCE.marker(), Long.toString(number))
            : path);
  }

  private static Path toPath(String path) {
    if (LateValue.occursIn(path)) {
      throw new BatchException(
          "the path "
              + LateValue.show(path)
              + " would change from run to run; use the job's values");
    }
    return FileNames.path(path);
  }

  private static String write(Gap gap, String value, List<String> variables) {
    if (gap.needsVariable()) {
      String name = "baton_" + (variables.size() + 1);
      variables.add(name + "=" + Shell.word(value));
      return gap.quoting().reference(name);
    }
    String literal = gap.quoting().literal(value);
    return gap.quoting() == Quoting.BARE && !Shell.isPlain(value)
        ? literal
        : detached(gap, literal);
  }

  private static String detached(Gap gap, String text) {
    if (!gap.touchy()) {
      return text;
    }
    return switch (gap.quoting()) {
      case BARE -> "\"" + text + "\"";
      case DOUBLE_QUOTES -> "\"\"" + text;
      default -> text;
    };
  }

  /** {@code ${1}} and {@code ${name}} belong to a shell, even to one that the command starts. */
  private static boolean opensPlaceholder(String text, int at) {
    return text.charAt(at) == '{' && (!text.startsWith("$", at - 1) || text.startsWith("{}", at));
  }

  private static boolean isTouchy(String text, int start, int end) {
    return text.substring(0, start).matches("(?s).*(\\$\\w+|~)")
        || (text.substring(end).matches("(?s)([<>]|\\w*=).*")
            && (start == 0 || " \t\n;&|(".indexOf(text.charAt(start - 1)) >= 0));
  }

  private static boolean isEscaped(String body, @Nullable List<String> columns, Quoting quoting) {
    return body.startsWith("{")
        && (Placeholder.parse(body.substring(1), columns) != null
            || (columns != null
                && !columns.isEmpty()
                && looksLikeColumn(body.substring(1), columns, quoting)));
  }

  /**
   * One word always does. Several do outside quotes, where they mean nothing else. In quotes they
   * could be code, as in {@code "{print NR}"}, so there they count only beside a column like them.
   */
  private static boolean looksLikeColumn(String body, List<String> columns, Quoting quoting) {
    String word = "\\p{L}[\\p{L}\\d_-]*";
    return body.matches(word + "(/\\.|//|/|\\.)?")
        || (body.matches("(?!.*\\.\\.)\\d*\\p{L}[\\p{L}\\d_ .()%#/-]*")
            && (quoting == Quoting.NONE
                || quoting == Quoting.BARE
                || columns.stream()
                    .anyMatch(column -> !column.isEmpty() && !column.matches(word))));
  }

  /** In single quotes and here-documents, braces round a word are likely to be awk or the like. */
  private static void refuseMistake(String body, List<String> columns, Quoting quoting) {
    if (body.length() > 1 && body.startsWith("=") && body.endsWith("=")) {
      throw new BatchException("Perl expressions such as {" + body + "} are not supported");
    }
    boolean exposed =
        quoting == Quoting.NONE || quoting == Quoting.BARE || quoting == Quoting.DOUBLE_QUOTES;
    if (exposed && !columns.isEmpty() && looksLikeColumn(body, columns, quoting)) {
      throw new BatchException(
          "{%s} is not a column; the columns are \"%s\". Write {{%s}} for the braces themselves"
              .formatted(body, String.join("\", \"", columns), body));
    }
  }

  /** A quoted here-document has no escapes, so a value must not complete its closing line. */
  private void refuseEarlyDocumentEnd(Row row, StringBuilder filled) {
    for (Gap gap : gaps) {
      String end = gap.documentEnd();
      if (end != null
          && gap.quoting() == Quoting.LITERAL_DOCUMENT
          && linesEqualTo(end, filled.toString()) > linesEqualTo(end, skeleton())) {
        throw new BatchException("\"" + row.joined() + "\" would end the command's here-document");
      }
    }
  }

  private String skeleton() {
    StringBuilder text = new StringBuilder();
    for (Span span : spans) {
      span.tokens().forEach(token -> text.append(token.gap() == null ? token.text() : "{}"));
    }
    return text.toString();
  }

  private static long linesEqualTo(String wanted, String text) {
    return text.lines().filter(line -> line.strip().equals(wanted)).count();
  }
}
