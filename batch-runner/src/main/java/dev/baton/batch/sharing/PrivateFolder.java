package dev.baton.batch.sharing;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.baton.batch.files.Folders;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.system.Host;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which one user's runners meet. It lies among other users' files, so it counts only
 * if it is this user's and closed to all others. If its name is taken, the runners agree on
 * another.
 */
public final class PrivateFolder {
  private static final int TYPE_AND_OTHERS_BITS = 0170077;
  private static final int CLOSED_FOLDER = 0040000;

  private PrivateFolder() {}

  /**
   * Not in {@code TMPDIR} or {@code XDG_RUNTIME_DIR}, which differ from one session to the next.
   */
  public static Path find() throws IOException {
    String chosen = System.getenv().getOrDefault("BATON_RUNTIME_DIR", "");
    Path memory = Path.of("/dev/shm");
    return in(
        !chosen.isEmpty()
            ? FileNames.path(chosen)
            : Files.isWritable(memory) ? memory : Path.of("/tmp"),
        user());
  }

  static Path in(Path parent, int user) throws IOException {
    String name = "baton-" + Integer.toUnsignedString(user);
    Path usual = parent.resolve(name);
    if (!Files.exists(usual, NOFOLLOW_LINKS)) {
      try {
        Files.createDirectory(
            usual,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } catch (FileAlreadyExistsException e) {
        // Whose it is comes next.
      }
    }
    if (isPrivate(usual, user)) {
      return usual;
    }
    Path other = firstPrivate(parent, name, user);
    if (other == null) {
      Path made = Files.createTempDirectory(parent, name + "-");
      other = firstPrivate(parent, name, user);
      if (other == null) {
        Files.delete(made);
        throw new IOException("no folder in " + parent + " can be closed to other users");
      }
    }
    return other;
  }

  private static @Nullable Path firstPrivate(Path parent, String name, int user)
      throws IOException {
    return Folders.children(parent).stream()
        .filter(path -> FileNames.nameOf(path).startsWith(name + "-") && isPrivate(path, user))
        .findFirst()
        .orElse(null);
  }

  private static boolean isPrivate(Path folder, int user) {
    try {
      return (int) Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS) == user
          && ((int) Files.getAttribute(folder, "unix:mode", NOFOLLOW_LINKS) & TYPE_AND_OTHERS_BITS)
              == CLOSED_FOLDER;
    } catch (IOException e) {
      return false;
    }
  }

  private static int user() throws IOException {
    String status = Host.read("/proc/self/status");
    int at = status.indexOf("\nUid:");
    return at < 0
        ? (int) Files.getAttribute(Path.of(System.getProperty("user.home")), "unix:uid")
        : Integer.parseUnsignedInt(status.substring(at).split("\t", 4)[2]);
  }
}
