package dev.baton.batch.process;

import dev.baton.batch.BatchException;
import dev.baton.batch.system.Bytes;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Starts processes. A child inherits the CPU mask and the memory policy of the calling thread. Each
 * thread needs a spawner of its own.
 */
public interface Spawner {
  /**
   * Starts a program.
   *
   * @param program its path, which only the native spawner can keep apart from the first argument
   * @param variables added to {@link UserEnvironment the user's environment}
   * @param feed its standard input, or null for an empty one
   */
  Child spawn(
      String program, List<String> arguments, Map<String, String> variables, @Nullable Feed feed)
      throws IOException;

  /** Starts the program whose path is the first argument, with an empty standard input. */
  default Child spawn(List<String> arguments, Map<String, String> variables) throws IOException {
    return spawn(arguments.get(0), arguments, variables, null);
  }

  /** The native spawner where it works, and the JDK's elsewhere. */
  static Spawner create() {
    return Libc.isAvailable() ? new NativeSpawner() : new PortableSpawner();
  }

  /** Whether children get a session of their own, so that Ctrl-C reaches only the runner. */
  static boolean isolatesChildren() {
    return Libc.isAvailable();
  }

  /**
   * The most bytes that a command of many words may have. Linux takes 128 KiB in one argument, as
   * bash gets it. All the words, a pointer for each and the environment must also fit {@code
   * ARG_MAX}.
   */
  static int longestCommand() {
    long room = Libc.isAvailable() ? Libc.sysconf(Libc.SC_ARG_MAX) : 256 << 10;
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      room -= Bytes.encode(variable.toString()).length + 1 + Long.BYTES;
    }
    // A word of one byte takes two in the command, and ten as an argument. The runner adds a
    // little.
    int reserve = 5 << 10;
    return (int) Math.max(1, Math.min((128 << 10) - reserve, (room - reserve) / 5));
  }

  /** The path of a program on the {@code PATH}. */
  static String locate(String program) {
    if (System.getProperty("os.name", "").startsWith("Windows")) {
      throw new BatchException("shell jobs need bash; on Windows, run Baton inside WSL");
    }
    String path = find(program);
    if (path == null) {
      throw new BatchException(program + " is not on the PATH");
    }
    return path;
  }

  /** As {@link #locate}, but null if there is no such program. */
  static @Nullable String find(String program) {
    for (String folder : System.getenv().getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
      String file = (folder.isEmpty() ? "." : folder) + "/" + program;
      if (new File(file).isFile() && new File(file).canExecute()) {
        return file;
      }
    }
    return null;
  }
}
