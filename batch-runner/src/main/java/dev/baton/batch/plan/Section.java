package dev.baton.batch.plan;

import dev.baton.batch.BatchException;
import dev.baton.batch.input.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** A table of a plan, whose errors cite the file and the line. */
record Section(Path file, TomlTable table) {
  Set<String> keys() {
    return table.keySet();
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
      return new Section(file, inner);
    }
    throw refusal(key, key + " must be a table, such as [jobs.NAME] or env = { NAME = \"value\" }");
  }

  /** A string or a number, as text; null if the key is absent. */
  @Nullable String text(String key) {
    Object value = table.get(List.of(key));
    return value == null ? null : asText(key, value);
  }

  /** An array of strings, or one string. */
  List<String> texts(String key) {
    Object value = table.get(List.of(key));
    List<String> texts = new ArrayList<>();
    if (value instanceof TomlArray array) {
      for (int i = 0; i < array.size(); i++) {
        texts.add(asText(key, array.get(i)));
      }
    } else if (value != null) {
      texts.add(asText(key, value));
    }
    return texts;
  }

  private String asText(String key, Object value) {
    if (value instanceof String || value instanceof Number) {
      return value.toString().replace("\r\n", "\n");
    }
    throw refusal(key, key + " must be a string or a number");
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
