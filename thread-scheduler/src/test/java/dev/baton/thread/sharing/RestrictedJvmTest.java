package dev.baton.thread.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Scheduler;
import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.thread.ChildJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What only a fresh JVM shows: its flags, its warnings, and JNA's failure to load. */
@EnabledOnOs(OS.LINUX)
class RestrictedJvmTest {
  @Test
  void theDefaultPolicyPrintsNothing() throws Exception {
    assertThat(run("AUTO")).isEqualTo("done");
  }

  @Test
  void withoutAFolderForJnaTheDefaultIsSilentAndAnExplicitBindingSaysWhy() throws Exception {
    String[] flags = {"--enable-native-access=ALL-UNNAMED", "-Djna.tmpdir=/proc/none"};
    assertThat(run("AUTO", flags)).isEqualTo("done");
    assertThat(run("CORE", flags))
        .startsWith("binding CORE cannot be had: ")
        .contains("jna.tmpdir");
  }

  @Test
  void activeProcessorCountLimitsTheBudget() throws Exception {
    assertThat(run("budget", "-XX:ActiveProcessorCount=1")).startsWith("1 of CPUs");
  }

  private static String run(String argument, String... flags) throws Exception {
    return ChildJvm.run(Program.class, argument, flags);
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws InterruptedException {
      if (arguments[0].equals("budget")) {
        System.out.println(ResourceManager.shared().budget());
        return;
      }
      SchedulerPolicy policy =
          SchedulerPolicy.builder().binding(Binding.valueOf(arguments[0])).build();
      try (Scheduler scheduler = Scheduler.create(policy)) {
        // Workers that wake each other from sleep are what makes JNA load.
        for (int burst = 0; burst < 5; burst++) {
          try (Load load = new Load(scheduler, 4)) {
            load.awaitMore(50);
          }
          Thread.sleep(5);
        }
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
          if (thread.getName().equals("baton-native-loader")) {
            thread.join();
          }
        }
        System.out.println("done");
      } catch (IllegalStateException refusal) {
        System.out.println(refusal.getMessage());
      }
    }
  }
}
