package dev.baton.batch.journal;

import dev.baton.batch.system.Bytes;
import dev.baton.batch.system.FileNames;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/** Writes a line of tab-separated fields behind a checksum, for {@link Line} to read. */
public final class Fields {
  private static final String SPECIAL = "\\\t\n\r\0";
  private static final String ESCAPED = "\\tnr0";

  private Fields() {}

  /** The line, with its newline. */
  public static String encode(List<?> fields) {
    StringBuilder body = new StringBuilder();
    for (Object field : fields) {
      body.append('\t');
      if (field instanceof Number) {
        body.append(field);
        continue;
      }
      String text = field instanceof Path path ? FileNames.text(path) : field.toString();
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

  /** Numbers with commas between them. */
  public static String join(List<? extends Number> numbers) {
    return numbers.size() == 1
        ? numbers.get(0).toString()
        : String.join(",", numbers.stream().map(Number::toString).toList());
  }

  /** The reverse of {@link #join}. */
  public static List<Integer> split(String numbers) {
    if (numbers.indexOf(',') < 0) {
      return numbers.isEmpty() ? List.of() : List.of(Integer.valueOf(numbers));
    }
    return Arrays.stream(numbers.split(",", -1)).map(Integer::valueOf).toList();
  }

  static String unescape(String field) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      text.append(c == '\\' ? SPECIAL.charAt(ESCAPED.indexOf(field.charAt(++i))) : c);
    }
    return text.toString();
  }

  private static String checksum(String body) {
    CRC32 crc = new CRC32();
    crc.update(Bytes.encode(body));
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
