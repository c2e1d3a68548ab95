package dev.baton.batch.engine;

import dev.baton.batch.process.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files that a job promised to leave behind. */
final class DeclaredOutputs {
  private DeclaredOutputs() {}

  /**
   * Checks that they exist, and puts them on disk so that a recorded success cannot outlive them.
   */
  static Outcome sync(Path directory, List<Path> outputs) {
    for (Path output : outputs) {
      Path path = directory.resolve(output);
      if (!Files.exists(path)) {
        return Outcome.failure(1, "it did not create its output " + output);
      }
      try (Stream<Path> tree = Files.walk(path.toRealPath())) {
        for (Path entry : tree.toList()) {
          force(entry);
        }
        force(path.toAbsolutePath().resolveSibling("."));
      } catch (IOException | UncheckedIOException e) {
        return Outcome.failure(
            1, "its output " + output + " could not be synced: " + e.getMessage());
      }
    }
    return Outcome.SUCCESS;
  }

  private static void force(Path path) throws IOException {
    boolean folder = Files.isDirectory(path);
    if (folder || Files.isRegularFile(path)) {
      try (FileChannel channel = FileChannel.open(path)) {
        channel.force(true);
      } catch (IOException e) {
        // Some network file systems cannot sync a folder.
        if (!folder) {
          throw e;
        }
      }
    }
  }
}
