package dev.baton.batch.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Converts between paths and {@link Bytes}' strings. On Linux the JDK does that by the locale, and
 * refuses or garbles the names that do not fit it. Only a URI gives it a name's exact bytes.
 */
public final class FileNames {
  private static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");
  private static final Path HERE = Path.of("");

  private FileNames() {}

  public static Path path(String text) {
    if (!LINUX || Bytes.isAscii(text)) {
      return Path.of(text);
    }
    Path path = text.startsWith("/") ? Path.of("/") : HERE;
    for (String name : text.split("/", -1)) {
      path = path.resolve(Bytes.isAscii(name) ? Path.of(name) : name(name));
    }
    return path;
  }

  private static Path name(String name) {
    String escaped = HexFormat.of().withPrefix("%").formatHex(Bytes.encode(name));
    return Path.of(URI.create("file:///" + escaped)).getName(0);
  }

  public static String text(Path path) {
    String text = path.toString();
    if (!LINUX || Bytes.isAscii(text)) {
      return text;
    }
    // Making a URI looks for a folder at the path, and there is none under a device.
    String prefix = "/dev/null/";
    String escaped =
        Path.of(prefix).resolve(path.subpath(0, path.getNameCount())).toUri().getRawPath();
    String bytes =
        URLDecoder.decode(escaped.substring(prefix.length()).replace("+", "%2B"), ISO_8859_1);
    return (path.isAbsolute() ? "/" : "") + Bytes.decode(bytes.getBytes(ISO_8859_1));
  }

  /** The absolute path without links, as far as it exists. */
  public static Path canonical(Path path) {
    Path absolute = path.toAbsolutePath();
    try {
      return absolute.toRealPath();
    } catch (IOException e) {
      Path parent = absolute.getParent();
      return parent == null
          ? absolute
          : canonical(parent).resolve(absolute.getName(absolute.getNameCount() - 1)).normalize();
    }
  }

  /** Opens or creates a file that, unlike a channel, an interrupt cannot close. */
  public static RandomAccessFile open(Path path) throws IOException {
    if (path.toString().indexOf('\uFFFD') < 0) {
      return new RandomAccessFile(path.toFile(), "rw");
    }
    Path folder = Files.createTempDirectory("baton-");
    Path link = folder.resolve("link");
    try {
      return new RandomAccessFile(
          Files.createSymbolicLink(link, path.toAbsolutePath()).toFile(), "rw");
    } finally {
      Files.deleteIfExists(link);
      Files.delete(folder);
    }
  }

  /** A file's size, or 0 if there is none. */
  public static long sizeOf(Path path) {
    try {
      return Files.size(path);
    } catch (IOException e) {
      return 0;
    }
  }

  /** The file beside {@code path} whose name is its own and a suffix. */
  public static Path withSuffix(Path path, String suffix) {
    return path(text(path) + suffix);
  }

  /** The last name of a path. */
  public static String nameOf(Path path) {
    Path name = path.getFileName();
    return name == null ? "" : text(name);
  }
}
