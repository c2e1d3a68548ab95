package dev.baton.batch.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A line of tab-separated fields behind a checksum. */
public final class Fields {
  private static final String SPECIAL = "\\\t\n\r\0";
  private static final String ESCAPED = "\\tnr0";

  private Fields() {}

  /** The line, with its newline. */
  public static String encode(List<?> fields) {
    StringBuilder body = new StringBuilder();
    for (Object field : fields) {
      body.append('\t');
      String text = field.toString();
      for (int i = 0; i < text.length(); i++) {
        int special = SPECIAL.indexOf(text.charAt(i));
        if (special < 0) {
          body.append(text.charAt(i));
        } else {
          body.append('\\').append(ESCAPED.charAt(special));
        }
      }
    }
    return checksum(body.toString()) + body + "\n";
  }

  /** The fields of a line, or null if it is damaged. */
  public static @Nullable List<String> decode(String line) {
    int tab = line.indexOf('\t');
    if (tab < 0 || !line.substring(0, tab).equals(checksum(line.substring(tab)))) {
      return null;
    }
    List<String> fields = new ArrayList<>();
    for (String field : line.substring(tab + 1).split("\t", -1)) {
      fields.add(field.indexOf('\\') < 0 ? field : unescape(field));
    }
    return fields;
  }

  /** Numbers with commas between them. */
  public static String join(List<? extends Number> numbers) {
    return numbers.size() == 1
        ? numbers.get(0).toString()
        : String.join(",", numbers.stream().map(Number::toString).toList());
  }

  /** The reverse of {@link #join}. */
  public static List<Integer> split(String numbers) {
    return numbers.isEmpty()
        ? List.of()
        : Arrays.stream(numbers.split(",", -1)).map(Integer::valueOf).toList();
  }

  private static String unescape(String field) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      text.append(c == '\\' ? SPECIAL.charAt(ESCAPED.indexOf(field.charAt(++i))) : c);
    }
    return text.toString();
  }

  private static String checksum(String body) {
    CRC32 crc = new CRC32();
    crc.update(body.getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
