package dev.baton.usermode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RefusalTest {
  /** Runs in a JVM without the flag. */
  public static final class Program {
    public static void main(String[] args) {
      try (Scheduler unexpected =
          Scheduler.create(SchedulerPolicy.builder().kind(SchedulerKind.USER_MODE).build())) {
        System.out.println("created " + unexpected);
      } catch (IllegalStateException refusal) {
        System.out.println("refused: " + refusal.getMessage());
      }
      System.out.println("obstacle: " + VirtualThreads.obstacle().orElseThrow());
      try (Scheduler threads = Scheduler.create(SchedulerPolicy.defaults())) {
        System.out.println("threads: " + threads.invoke(() -> 6 * 7));
      }
    }
  }

  @Test
  void namesWhatIsMissingAndLeavesTheThreadSchedulerWorking() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java, "-cp", System.getProperty("java.class.path"), Program.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    int jdk = Runtime.version().feature();
    String flag = "--add-opens java.base/java.lang=ALL-UNNAMED";
    String reason =
        jdk < 21
            ? "A USER_MODE scheduler needs JDK 21 or later, started with "
                + flag
                + "; this is JDK "
                + jdk
            : "A USER_MODE scheduler needs the JVM option " + flag;
    assertThat(output.lines()).contains("refused: " + reason, "obstacle: " + reason, "threads: 42");
    assertThat(process.waitFor()).isZero();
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
