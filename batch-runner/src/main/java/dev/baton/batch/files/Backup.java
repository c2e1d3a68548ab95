package dev.baton.batch.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.baton.batch.system.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Where an output's earlier version waits while its job runs again: under a hidden name beside it.
 * The name depends only on the output's, so what a killed runner left is found again.
 */
record Backup(Path output, Path place) {
  private static final String PREFIX = ".baton-old-";

  static Backup of(Path output) {
    Checksum name = new Checksum();
    name.add(FileNames.nameOf(output), 0, 0);
    return new Backup(
        output, output.resolveSibling(PREFIX + HexFormat.of().toHexDigits(name.value())));
  }

  static boolean isBackup(Path file) {
    return String.valueOf(file.getFileName()).startsWith(PREFIX);
  }

  /** Takes the output itself, or a file inside it. */
  void take(Path file) throws IOException {
    Path target = place.resolve(output.relativize(file));
    if (!target.equals(place)) {
      Files.createDirectories(target.getParent());
    }
    Files.move(file, target);
  }

  /** Puts back every file whose name is free, and deletes the others. */
  void restore() throws IOException {
    if (Files.exists(place, NOFOLLOW_LINKS)) {
      merge(place, output);
      delete();
    }
  }

  private static void merge(Path from, Path to) throws IOException {
    if (!Files.exists(to, NOFOLLOW_LINKS)) {
      Files.move(from, to);
    } else if (Files.isDirectory(from, NOFOLLOW_LINKS) && Files.isDirectory(to, NOFOLLOW_LINKS)) {
      for (Path entry : Folders.children(from)) {
        merge(entry, to.resolve(from.relativize(entry)));
      }
    }
  }

  void delete() throws IOException {
    if (Files.exists(place, NOFOLLOW_LINKS)) {
      Folders.delete(place);
    }
  }
}
