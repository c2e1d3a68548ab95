package dev.baton.resource.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Reads the small text files of /proc and /sys, any of which a kernel or a sandbox may lack. */
public final class KernelFiles {
  /** Whether to use what only Linux has. The property makes Baton behave as on other systems. */
  public static final boolean LINUX =
      System.getProperty("os.name", "").equals("Linux") && !Boolean.getBoolean("baton.portable");

  public static final Path ROOT = Path.of("/");

  private KernelFiles() {}

  /** Returns the trimmed text, or nothing if the file cannot be read. */
  public static String read(Path file) {
    return new String(bytes(file.toFile()), UTF_8).trim();
  }

  /** Returns all of a file, or nothing if it cannot be read. */
  public static byte[] bytes(File file) {
    try {
      // Not a channel, which would fail on a thread whose interrupt is set.
      InputStream in = new FileInputStream(file);
      // Not try-with-resources: on a full heap both calls throw the JVM's one spare error, and
      // suppressing that in itself would turn it into an IllegalArgumentException.
      try {
        return in.readAllBytes();
      } finally {
        in.close();
      }
    } catch (IOException e) {
      return new byte[0];
    }
  }

  /** Returns in bytes the size after a label, which the kernel gives in kB; 0 if there is none. */
  public static long size(String text, String label) {
    return 1024 * Math.max(0, number(field(text, label)));
  }

  /** Returns the trimmed rest of the line on which {@code label} first stands, or nothing. */
  public static String field(String text, String label) {
    int start = text.indexOf(label);
    if (start < 0) {
      return "";
    }
    int end = text.indexOf('\n', start + label.length());
    return text.substring(start + label.length(), end < 0 ? text.length() : end).trim();
  }

  /** Returns the number with which the text begins, or -1 if there is none, as in "max". */
  public static long number(String text) {
    int end = text.indexOf(' ');
    try {
      return Long.parseLong(end < 0 ? text : text.substring(0, end));
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
