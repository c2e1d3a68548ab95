package dev.baton.batch.engine;

import dev.baton.batch.process.Child;
import dev.baton.batch.process.Feed;
import dev.baton.batch.process.Spawner;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.template.SimpleCommand;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts a {@link SimpleCommand} without bash, where nothing in the environment would change it.
 */
final class DirectStart {
  /** With these bash runs other code first, or finds or runs programs in another way. */
  private static final List<String> BASH_SETTINGS =
      List.of("BASH_ENV", "SHELLOPTS", "BASHOPTS", "EXECIGNORE");

  private final boolean possible;
  private final Set<String> functions = new HashSet<>();

  DirectStart() {
    Map<String, String> environment = System.getenv();
    String path = environment.getOrDefault("PATH", "");
    possible =
        Spawner.isolatesChildren()
            && Collections.disjoint(environment.keySet(), BASH_SETTINGS)
            && !path.isEmpty()
            && !path.contains("~")
            && Bytes.isAscii(path);
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (variable.getValue().startsWith("() {")) {
        functions.add(variable.getKey().replaceAll("^BASH_FUNC_|(%%|\\(\\))$", ""));
      }
    }
  }

  /** Null if bash is needed, also to explain why the program cannot be started. */
  @Nullable Child tryStart(Spawner spawner, Invocation invocation, @Nullable Feed feed) {
    List<String> words = possible ? SimpleCommand.words(invocation.command()) : List.of();
    String name = words.isEmpty() ? "" : words.get(0);
    if (name.isEmpty() || functions.contains(name) || !Bytes.isAscii(name)) {
      return null;
    }
    String program = name.contains("/") ? name : Spawner.find(name);
    if (program == null) {
      return null;
    }
    // Bash tells a program its path in this variable.
    invocation.variables().put("_", program);
    try {
      return spawner.spawn(program, words, invocation.variables(), feed);
    } catch (IOException e) {
      return null;
    }
  }
}
