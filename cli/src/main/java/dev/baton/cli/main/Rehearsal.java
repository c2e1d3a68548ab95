package dev.baton.cli.main;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Runs a list, and runs and resumes a plan, in a scratch folder. The launcher has the JVM keep the
 * classes that this loads, so that real runs start sooner.
 */
public final class Rehearsal {
  private static final String PLAN =
      """
      [jobs.first]
      table = "rows.csv"
      command = "echo {name} | tee {name}"
      inputs = ["rows.csv"]
      outputs = ["{name}"]
      memory = "1M"

      [jobs.second]
      after = ["first"]
      command = "true"
      env = { A = "b" }
      """;

  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Main.execute("run", "true {}", ":::", "rehearsal");
    Path folder = Files.createTempDirectory("baton-rehearsal");
    try {
      Files.writeString(folder.resolve("rows.csv"), "name\none\n");
      String plan = Files.writeString(folder.resolve("plan.toml"), PLAN).toString();
      String log = folder.resolve("log").toString();
      Main.execute("run", "--plan", plan, "--joblog", log);
      Main.execute("run", "--plan", plan, "--joblog", log, "--resume");
      Main.execute("status", log);
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
  }
}
