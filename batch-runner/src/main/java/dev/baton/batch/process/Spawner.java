package dev.baton.batch.process;

import dev.baton.batch.BatchException;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Starts processes with an empty standard input. A child inherits the CPU mask and the memory
 * policy of the calling thread. Each thread needs a spawner of its own.
 */
public interface Spawner {
  /**
   * Starts a program.
   *
   * @param variables added to {@link UserEnvironment the user's environment}
   */
  Child spawn(List<String> arguments, Map<String, String> variables) throws IOException;

  /** The native spawner where it works, and the JDK's elsewhere. */
  static Spawner create() {
    return Libc.isAvailable() ? new NativeSpawner() : new PortableSpawner();
  }

  /** Whether children get a session of their own, so that Ctrl-C reaches only the runner. */
  static boolean isolatesChildren() {
    return Libc.isAvailable();
  }

  /** The full path of a program on the {@code PATH}. */
  static String locate(String program) {
    for (String folder : System.getenv().getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
      File file = new File(folder.isEmpty() ? "." : folder, program);
      if (file.isFile() && file.canExecute()) {
        return file.getAbsolutePath();
      }
    }
    throw new BatchException(program + " is not on the PATH");
  }
}
