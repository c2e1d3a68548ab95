package dev.baton.batch.plan;

import dev.baton.batch.BatchException;
import dev.baton.batch.input.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/**
 * A table of a plan, whose errors cite the file and the line.
 *
 * @param source the lines of the whole plan
 */
record Section(Path file, List<String> source, TomlTable table) {
  /** A key and its equals sign, or what may stand before an array's element; then a number. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?:[^=,\\n]*=)??[\\s,\\[]*([-+]?(?:inf|nan|\\d[\\d_.eE+-]*))\\s*(?:[,\\]}#]|$)");

  /** In the order in which they are written. */
  List<String> keys() {
    return table.keySet().stream().sorted(Comparator.comparingLong(this::offset)).toList();
  }

  boolean has(String key) {
    return table.get(List.of(key)) != null;
  }

  private long offset(String key) {
    TomlPosition position = table.inputPositionOf(List.of(key));
    return position == null ? 0 : ((long) position.line() << 32) + position.column();
  }

  void allowOnly(List<String> allowed) {
    for (String key : keys()) {
      if (!allowed.contains(key)) {
        throw refusal(key, "unknown key \"" + key + "\"; expected " + String.join(", ", allowed));
      }
    }
  }

  Section section(String key) {
    if (table.get(List.of(key)) instanceof TomlTable inner) {
      return new Section(file, source, inner);
    }
    throw refusal(
        key,
        key
            + " must be a table, such as [jobs.NAME], env = { TZ = \"UTC\" } or matrix = { k = [1, 2] }");
  }

  /** A string or a number, as text; null if the key is absent. */
  @Nullable String text(String key) {
    Object value = table.get(List.of(key));
    return value == null ? null : asText(key, value, table.inputPositionOf(List.of(key)));
  }

  /** An array of strings, or one string. */
  List<String> texts(String key) {
    Object value = table.get(List.of(key));
    List<String> texts = new ArrayList<>();
    if (value instanceof TomlArray array) {
      for (int i = 0; i < array.size(); i++) {
        texts.add(asText(key, array.get(i), array.inputPositionOf(i)));
      }
    } else if (value != null) {
      texts.add(asText(key, value, table.inputPositionOf(List.of(key))));
    }
    return texts;
  }

  private String asText(String key, Object value, @Nullable TomlPosition position) {
    if (value instanceof Double number) {
      return asWritten(key, number, position);
    } else if (value instanceof String || value instanceof Number) {
      return value.toString().replace("\r\n", "\n");
    }
    throw refusal(key, key + " must be a string or a number");
  }

  /** To the parser 3.10 is 3.1, but as a version it is not. */
  private String asWritten(String key, Double number, @Nullable TomlPosition position) {
    if (position != null) {
      String line = source.get(position.line() - 1);
      Matcher written =
          NUMBER
              .matcher(line)
              .region(line.offsetByCodePoints(0, position.column() - 1), line.length());
      if (written.lookingAt()) {
        return written.group(1);
      }
    }
    throw refusal(
        key, "put the number " + number + " in quotes, so that it stays as it is written");
  }

  /** Does {@code work}, and cites the key if that refuses something. */
  <T> T citing(String key, Supplier<T> work) {
    try {
      return work.get();
    } catch (BatchException e) {
      throw refusal(key, String.valueOf(e.getMessage()));
    }
  }

  /** Such as {@code jobs.toml:12}. */
  String origin(String key) {
    return file + ":" + line(key);
  }

  BatchException refusal(String key, String reason) {
    return Text.refusal(file.toString(), line(key), reason);
  }

  int line(String key) {
    TomlPosition position = table.inputPositionOf(List.of(key));
    return position == null ? 1 : position.line();
  }
}
