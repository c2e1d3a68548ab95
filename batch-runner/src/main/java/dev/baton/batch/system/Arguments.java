package dev.baton.batch.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** The process's own arguments. */
public final class Arguments {
  private Arguments() {}

  /** Those of {@code main} as {@link Bytes}' strings; the JVM has decoded them by the locale. */
  public static String[] exact(String[] decoded) {
    if (Bytes.isAscii(String.join("", decoded))) {
      return decoded;
    }
    String[] words = Host.read("/proc/self/cmdline").split("\0", -1);
    int first = words.length - 1 - decoded.length;
    if (first < 1) {
      return decoded;
    }
    String[] exact = new String[decoded.length];
    for (int i = 0; i < exact.length; i++) {
      exact[i] = Bytes.decode(words[first + i].getBytes(ISO_8859_1));
      // They are not the last words if the java command took some from a file.
      if (Bytes.isAscii(exact[i]) && !exact[i].equals(decoded[i])) {
        return decoded;
      }
    }
    return exact;
  }
}
