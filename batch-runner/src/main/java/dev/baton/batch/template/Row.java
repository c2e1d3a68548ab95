package dev.baton.batch.template;

import java.util.List;

/**
 * The values that fill a template once.
 *
 * @param columns a name for each value, or nothing if the input has no header
 */
public record Row(List<String> columns, List<String> values) {
  public static final Row EMPTY = new Row(List.of(), List.of());

  /** A row without column names. */
  public static Row of(String... values) {
    return new Row(List.of(), List.of(values));
  }

  /** The values with spaces between them. */
  public String joined() {
    return values.size() == 1 ? values.get(0) : String.join(" ", values);
  }
}
