package program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.usermode.VirtualThreads;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Programs in JVMs of their own, started with and without what the scheduler needs. */
class LaunchTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  public static final class Program {
    public static void main(String[] args) {
      try (Scheduler userMode =
          Scheduler.create(SchedulerPolicy.builder().kind(SchedulerKind.USER_MODE).build())) {
        System.out.println("ran on " + userMode.invoke(() -> Thread.currentThread().toString()));
      } catch (IllegalStateException refusal) {
        System.out.println("refused: " + refusal.getMessage());
      }
      System.out.println("obstacle: " + VirtualThreads.obstacle().orElse("none"));
      try (Scheduler threads = Scheduler.create(SchedulerPolicy.defaults())) {
        System.out.println("threads: " + threads.invoke(() -> 6 * 7));
      }
    }
  }

  private static List<String> launch(String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.add(Program.class.getName());
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.lines().toList();
  }

  /** Baton's modules are named ones here, and only the program is on the class path. */
  private static List<String> launchOnModulePath(String openTo) throws Exception {
    Path program =
        Path.of(Program.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String modules =
        Stream.of(CLASS_PATH.split(File.pathSeparator))
            .filter(entry -> !Path.of(entry).equals(program))
            .collect(joining(File.pathSeparator));
    return launch(
        "--module-path=" + modules,
        "--add-modules=dev.baton.usermode",
        "--add-opens=java.base/java.lang=" + openTo,
        "--class-path=" + program);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void onTheModulePathTheFlagNamesTheModule() throws Exception {
    assertThat(launchOnModulePath("ALL-UNNAMED"))
        .contains(
            "refused: A USER_MODE scheduler needs the JVM option --add-opens java.base/java.lang=dev.baton.usermode");
    assertThat(launchOnModulePath("dev.baton.usermode"))
        .contains("obstacle: none")
        .anyMatch(line -> line.startsWith("ran on VirtualThread"));
  }

  @Test
  void namesWhatIsMissingAndLeavesTheThreadSchedulerWorking() throws Exception {
    int jdk = Runtime.version().feature();
    String flag = "--add-opens java.base/java.lang=ALL-UNNAMED";
    String reason =
        jdk < 21
            ? "A USER_MODE scheduler needs JDK 21 or later, started with "
                + flag
                + "; this is JDK "
                + jdk
            : "A USER_MODE scheduler needs the JVM option " + flag;
    assertThat(launch("--class-path=" + CLASS_PATH))
        .contains("refused: " + reason, "obstacle: " + reason, "threads: 42");
  }

  @Test
  void aThreadSchedulerCarriesNoVirtualThreads() {
    try (Scheduler threads = Scheduler.create(SchedulerPolicy.defaults())) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> VirtualThreads.factory(threads))
          .withMessageContaining("USER_MODE");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> VirtualThreads.factory(threads.createGroup("tenant")))
          .withMessageContainingAll("tenant", "USER_MODE");
    }
  }
}
