package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a slip with {@code -o} from costing the user a file. */
public final class OutputFiles {
  private OutputFiles() {}

  /**
   * Refuses a file with content, unless an earlier run of the same command wrote it.
   *
   * @param signature how the command's output always begins
   */
  public static void refuseForeign(Path file, String signature, String kind) throws IOException {
    if (file.toString().equals("-")) {
      throw new BatchException("-o takes a file's name, and not - for stdout");
    } else if (!Files.isRegularFile(file)) {
      return;
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      String start = new String(bytes.readNBytes(signature.length()), UTF_8);
      if (!start.isEmpty() && !start.equals(signature)) {
        throw new BatchException(
            file + " exists and is not a " + kind + "; name another file with -o");
      }
    }
  }
}
