package dev.baton.thread.sharing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Platform;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.internal.CallbackThreads;
import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.BindingException;
import dev.baton.resource.kernel.KernelFiles;
import dev.baton.thread.ChildJvm;
import java.io.File;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Asks the kernel about priorities, in JVMs of their own: neither they nor filters can be undone.
 */
@EnabledOnOs(
    value = OS.LINUX,
    architectures = {"aarch64", "amd64"})
class KernelPriorityTest {
  private static final String NATIVE = "--enable-native-access=ALL-UNNAMED";

  @Test
  void lowPrioritiesReachTheKernelAndSpreadToNoOtherThreadOfBatons() throws Exception {
    assumeTrue(Program.priority().equals("0"));
    assertThat(ChildJvm.run(Program.class, "none", NATIVE).lines())
        .containsExactly(
            "background: idle",
            "priority 3: 10",
            "made in the background: 0",
            "a loop of a thread that inherited idle: [0]",
            "a callback: 0",
            "lowered: [background-work]",
            "pinned");
  }

  @Test
  void withoutNativeAccessBackgroundWorkRunsAtTheUsualPriority() throws Exception {
    assertThat(ChildJvm.run(Program.class, "none", NATIVE, "-Djna.tmpdir=/proc/none"))
        .startsWith("background: " + Program.priority());
  }

  @Test
  void aFilterThatKillsForResourceCallsKillsNothing() throws Exception {
    assertThat(ChildJvm.run(Program.class, "resources", NATIVE))
        .startsWith("background: " + Program.priority())
        .contains("binding CORE cannot be had: a seccomp filter may forbid sched_setaffinity");
  }

  @Test
  void aFilterThatAllowsThemCostsNoFeature() throws Exception {
    assumeTrue(new File("/usr/bin/chrt").exists() && new File("/usr/bin/taskset").exists());
    assertThat(ChildJvm.run(Program.class, "harmless", NATIVE))
        .startsWith("background: idle")
        .endsWith("pinned");
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws Exception {
      if (arguments[0].equals("harmless")) {
        killFor();
      } else if (arguments[0].equals("resources")) {
        // sched_setaffinity, sched_setscheduler, setpriority, set_mempolicy and sched_setattr.
        killFor(
            Platform.isARM()
                ? new int[] {122, 119, 140, 237, 274}
                : new int[] {203, 144, 141, 238, 314});
      }
      try (Scheduler background = Scheduler.create(SchedulerPolicy.background())) {
        System.out.println("background: " + background.invoke(Program::priority));
        System.out.println(
            "priority 3: " + priorityOn(SchedulerPolicy.builder().contextPriority(3)));
        System.out.println(
            "made in the background: "
                + background.invoke(() -> priorityOn(SchedulerPolicy.fixedPool(1).toBuilder())));
        System.out.println(background.invoke(() -> onNewThread(Program::loop)));
        background.invoke(() -> background.schedule(() -> {}, 1, MILLISECONDS).get());
        System.out.println(background.invoke(Program::callback));
        System.out.println("lowered: " + threadsOfBatonsInIdleClass());
      }
      try (Scheduler steered = Scheduler.create(SchedulerPolicy.defaults())) {
        for (int burst = 0; burst < 20; burst++) {
          try (Load load = new Load(steered, 4)) {
            load.awaitMore(20);
          }
        }
      }
      try {
        priorityOn(SchedulerPolicy.builder().binding(Binding.CORE));
        System.out.println("pinned");
      } catch (BindingException refusal) {
        System.out.println(refusal.getMessage());
      }
    }

    static String priority() {
      return priority(Path.of("/proc/thread-self"));
    }

    /** The nice value, or "idle"; nothing if the thread has ended. */
    private static String priority(Path thread) {
      String stat = KernelFiles.read(thread.resolve("stat"));
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).split(" ", -1);
      return stat.isEmpty() ? "" : fields[39].equals("5") ? "idle" : fields[17];
    }

    private static String priorityOn(SchedulerPolicy.Builder policy) throws Exception {
      try (Scheduler scheduler = Scheduler.create(policy.build())) {
        return scheduler.submit(() -> priority()).get();
      }
    }

    private static String loop() {
      Set<String> priorities = new ConcurrentSkipListSet<>();
      Parallel.forRange(0, 100, i -> priorities.add(priority()));
      return "a loop of a thread that inherited " + priority() + ": " + priorities;
    }

    private static String callback() {
      CompletableFuture<String> priority = new CompletableFuture<>();
      CallbackThreads.run("baton-test", () -> priority.complete(priority()));
      return "a callback: " + priority.join();
    }

    private static String onNewThread(Callable<String> body) throws Exception {
      FutureTask<String> task = new FutureTask<>(body);
      Thread thread = new Thread(task, "inheritor");
      thread.start();
      thread.join();
      return task.get();
    }

    private static Set<String> threadsOfBatonsInIdleClass() {
      Set<String> names = new TreeSet<>();
      for (File thread : new File("/proc/self/task").listFiles()) {
        String name = KernelFiles.read(thread.toPath().resolve("comm"));
        if (name.matches("(baton|background).*") && priority(thread.toPath()).equals("idle")) {
          names.add(name.startsWith("background") ? "background-work" : name);
        }
      }
      return names;
    }

    /** Installs a seccomp filter on this thread, which all that it starts will inherit. */
    private static void killFor(int... calls) {
      int length = 2 * calls.length + 2;
      Memory rules = new Memory(8L * length);
      rules.setLong(0, 0x20); // Load the call's number.
      for (int i = 0; i < calls.length; i++) {
        rules.setLong(16L * i + 8, (long) calls[i] << 32 | 0x0100_0015); // Unless equal, skip one.
        rules.setLong(16L * i + 16, 0x8000_0000L << 32 | 0x06); // Kill the process.
      }
      rules.setLong(8L * (length - 1), 0x7fff_0000L << 32 | 0x06); // Allow.
      Memory filter = new Memory(16);
      filter.setLong(0, length);
      filter.setPointer(8, rules);
      Function prctl = Function.getFunction(Platform.C_LIBRARY_NAME, "prctl");
      int noNewPrivileges = 38;
      int setSeccomp = 22;
      if (prctl.invokeInt(new Object[] {noNewPrivileges, 1L, 0L, 0L, 0L}) != 0
          || prctl.invokeInt(new Object[] {setSeccomp, 2L, filter, 0L, 0L}) != 0) {
        throw new AssertionError("The filter was refused");
      }
      rules.close();
    }
  }
}
