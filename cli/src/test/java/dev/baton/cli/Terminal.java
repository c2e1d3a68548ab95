package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.template.Shell;
import dev.baton.cli.main.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs bash scripts in a scratch folder, with {@code baton} on the PATH as a real process. */
final class Terminal {
  /** {@code await CONDITION...} waits for a command to succeed; {@code alive PID} is one. */
  private static final String HELPERS =
      """
      await() { for _ in {1..2500}; do "$@" && return; sleep 0.02; done; echo "never: $*"; exit 1; }
      alive() { ! grep -qs ') [ZX]' "/proc/$1/stat" && kill -0 "$1" 2>/dev/null; }
      """;

  private static boolean built;

  private final Path folder;
  private final Path tools;
  private Path commands;

  /** The command runs this build's classes, without the launcher. */
  Terminal(Path scratch) throws IOException {
    folder = Files.createDirectory(scratch.resolve("work"));
    tools = Files.createDirectory(scratch.resolve("bin"));
    commands = tools;
    String launcher =
        "#!/usr/bin/env bash\nexec %s -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED $BATON_OPTS -cp %s %s \"$@\"\n"
            .formatted(
                Shell.word(System.getProperty("java.home") + "/bin/java"),
                Shell.word(System.getProperty("java.class.path")),
                Main.class.getName());
    Files.writeString(tools.resolve("baton"), launcher).toFile().setExecutable(true);
  }

  /** The command is the one that {@code ./baton} builds, which starts sooner. */
  static synchronized Terminal withLauncher(Path scratch) throws IOException, InterruptedException {
    Terminal terminal = new Terminal(scratch);
    if (!built) {
      assertThat(terminal.run("\"$PROJECT/baton\" --version")).contains(" on Java ");
      built = true;
    }
    terminal.commands = Path.of("../target/launcher").toRealPath();
    return terminal;
  }

  /** Returns all that the script prints, on both streams. */
  String run(String script) throws IOException, InterruptedException {
    Path file = Files.writeString(tools.resolve("script"), HELPERS + script);
    Path output = tools.resolve("output");
    // A build that was started in the background would pass on an ignored SIGINT.
    ProcessBuilder builder =
        new ProcessBuilder("env", "--default-signal=INT", "bash", file.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().merge("PATH", commands.toString(), (path, own) -> own + ":" + path);
    // The runners of other tests must not take this one's CPUs.
    builder.environment().put("BATON_RUNTIME_DIR", tools.toString());
    builder.environment().put("PROJECT", Path.of("..").toRealPath().toString());
    builder
        .environment()
        .put(
            "SHARED",
            Path.of(System.getProperty("baton.shared", "../../shared"))
                .toAbsolutePath()
                .toString());
    Process bash = builder.start();
    try {
      bash.getOutputStream().close();
      bash.waitFor();
    } finally {
      bash.descendants().forEach(ProcessHandle::destroyForcibly);
      bash.destroyForcibly();
    }
    return new String(Files.readAllBytes(output), UTF_8);
  }
}
