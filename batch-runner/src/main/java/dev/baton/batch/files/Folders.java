package dev.baton.batch.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Operations on folders that {@link Files} lacks. */
public final class Folders {
  private Folders() {}

  /** What a folder holds, in order of name. */
  public static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Deletes a file, or a folder with all that it holds. Follows no link. */
  public static void delete(Path root) throws IOException {
    if (Files.isDirectory(root, NOFOLLOW_LINKS)) {
      for (Path child : children(root)) {
        delete(child);
      }
    }
    Files.delete(root);
  }

  /** Puts a file, or a folder's list of names, on disk. */
  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    } catch (IOException e) {
      // Some network file systems cannot sync a folder.
      if (!Files.isDirectory(path)) {
        throw e;
      }
    }
  }
}
