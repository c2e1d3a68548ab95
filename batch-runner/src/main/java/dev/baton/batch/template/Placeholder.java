package dev.baton.batch.template;

import dev.baton.batch.BatchException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pair of braces that stands for values.
 *
 * @param position which value, from 1; negative counts from the end, and 0 means all
 * @param modifier one of {@link #MODIFIERS}
 * @param late what it stands for instead, if that is not known until the job starts
 */
record Placeholder(int position, String modifier, @Nullable LateValue late) {
  private static final List<String> MODIFIERS = List.of("", "/.", "//", "/", ".");

  /**
   * The placeholder that {@code {body}} is, or null if it is just text.
   *
   * @param columns the names of the values; null if the job has no values at all
   */
  static @Nullable Placeholder parse(String body, @Nullable List<String> columns) {
    for (String modifier : MODIFIERS) {
      if (columns == null || !body.endsWith(modifier)) {
        continue;
      }
      String key = body.substring(0, body.length() - modifier.length());
      if (key.isEmpty()) {
        return new Placeholder(0, modifier, null);
      } else if (columns.contains(key)) {
        return new Placeholder(columns.indexOf(key) + 1, modifier, null);
      } else if (key.matches("-?[1-9]\\d{0,5}")) {
        return new Placeholder(Integer.parseInt(key), modifier, null);
      }
    }
    for (LateValue late : LateValue.values()) {
      if (late.key.equals(body)) {
        return new Placeholder(0, "", late);
      }
    }
    return columns == null ? null : inAnotherCase(body, columns);
  }

  private static @Nullable Placeholder inAnotherCase(String body, List<String> columns) {
    List<Placeholder> matches = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      for (String modifier : MODIFIERS) {
        if (body.equalsIgnoreCase(columns.get(i) + modifier)) {
          matches.add(new Placeholder(i + 1, modifier, null));
        }
      }
    }
    return matches.size() == 1 ? matches.get(0) : null;
  }

  /** Whether this stands for all the values. */
  boolean isAll() {
    return position == 0 && late == null;
  }

  /**
   * The values of {@code row} that this stands for.
   *
   * @param width how many values the row would have, were it not the last of its input
   */
  List<String> select(Row row, long width) {
    List<String> values = row.values();
    if (position == 0) {
      List<String> all = new ArrayList<>(values.size());
      for (String value : values) {
        all.add(modify(value));
      }
      return all;
    }
    if (Math.abs(position) > values.size() && Math.abs(position) <= width) {
      return List.of();
    } else if (Math.abs(position) > values.size()) {
      throw new BatchException(
          "there is no value {%d} in \"%s\"; write {{%d}} if the braces are meant as they stand"
              .formatted(position, row.joined(), position));
    }
    return List.of(modify(values.get(position > 0 ? position - 1 : values.size() + position)));
  }

  private String modify(String value) {
    return switch (modifier) {
      case "." -> withoutExtension(value);
      case "/" -> baseName(value);
      case "/." -> withoutExtension(baseName(value));
      case "//" -> directory(value);
      default -> value;
    };
  }

  private static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static String withoutExtension(String path) {
    int dot = path.lastIndexOf('.');
    return dot > path.lastIndexOf('/') ? path.substring(0, dot) : path;
  }

  private static String directory(String path) {
    String trimmed = withoutLastSlashes(path);
    int slash = trimmed.lastIndexOf('/');
    return slash < 0 ? "." : withoutLastSlashes(trimmed.substring(0, slash + 1));
  }

  private static String withoutLastSlashes(String path) {
    int end = path.length();
    while (end > 1 && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.substring(0, end);
  }
}
