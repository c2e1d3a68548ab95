package dev.baton.thread;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Locks;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A class whose initializer overflows the stack is broken for good, so this needs a new JVM. */
class FirstUseTest {
  @Test
  void atTheEndOfTheStackLeavesEachFeatureWorking(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(child.waitFor(50, SECONDS)).as("the program ends").isTrue();
      assertThat(child.exitValue()).as(Files.readString(log, UTF_8)).isZero();
    } finally {
      child.destroyForcibly();
    }
  }

  static final class Program {
    public static void main(String[] arguments) {
      SchedulerPolicy policy =
          SchedulerPolicy.builder().maxConcurrency(1).contextStackSize(256 << 10).build();
      Scheduler scheduler = Scheduler.create(policy);
      for (Action feature : features(scheduler)) {
        scheduler.invoke(() -> tryUpwards(feature));
        scheduler.invoke(
            () -> {
              feature.run();
              return null;
            });
      }
      scheduler.close();
    }

    private static List<Action> features(Scheduler scheduler) {
      Callable<Integer> one = () -> 1;
      Action nothing = () -> {};
      return List.of(
          () -> scheduler.submit(one).get(),
          () -> Locks.newLock().lock(),
          () -> {
            try (TaskGroup group = TaskGroup.open()) {
              group.run(nothing);
              group.cancel();
              group.awaitStatus();
            }
          },
          () -> Context.sleep(Duration.ofNanos(1_000)),
          () -> scheduler.schedule(one, 1, MICROSECONDS).get(),
          () -> Parallel.forRange(0, 50, index -> {}));
    }

    /** Overflows, and then tries the feature at every depth on the way back until it has room. */
    @SuppressWarnings("InfiniteRecursion")
    private static boolean tryUpwards(Action feature) throws Exception {
      try {
        if (tryUpwards(feature)) {
          return true;
        }
        feature.run();
        return true;
      } catch (StackOverflowError | InternalError noRoom) { // The JVM wraps one while it links.
        return false;
      }
    }
  }
}
