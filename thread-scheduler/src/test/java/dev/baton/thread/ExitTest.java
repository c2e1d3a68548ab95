package dev.baton.thread;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What keeps the JVM alive after {@code main} has returned, and what does not. */
@SuppressWarnings("FutureReturnValueIgnored")
class ExitTest {
  @ParameterizedTest
  @CsvSource({
    "preset with a task, finished",
    "serial with a task, finished",
    "preset with a timer, finished",
    "draining, finished",
    "idle serial, ''",
    "preset with a cancelled timer, ''",
    "default with a task, ''",
    "given up, ''"
  })
  void theJvmWaitsOnlyForWorkThatItMustFinish(String situation, String output) throws Exception {
    assertThat(ChildJvm.run(Program.class, situation)).isEqualTo(output);
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws Exception {
      Scheduler plain = Scheduler.create(SchedulerPolicy.defaults());
      Scheduler pool = Scheduler.create(SchedulerPolicy.fixedPool(2));
      Scheduler serial = Scheduler.create(SchedulerPolicy.serial());
      switch (arguments[0]) {
        case "preset with a task" -> pool.submit(Program::finishLater);
        case "serial with a task" -> serial.submit(Program::finishLater);
        case "preset with a timer" -> pool.schedule(Program::finishLater, 300, MILLISECONDS);
        case "draining" -> {
          plain.submit(Program::finishLater);
          plain.shutdown();
        }
        case "idle serial" -> serial.submit(() -> {}).get();
        case "preset with a cancelled timer" -> pool.schedule(() -> {}, 1, HOURS).cancel(false);
        case "default with a task" -> plain.execute(new Semaphore(0)::acquireUninterruptibly);
        case "given up" -> {
          plain.execute(new Semaphore(0)::acquireUninterruptibly);
          plain.shutdown();
          plain.shutdownNow();
        }
        default -> throw new IllegalArgumentException(arguments[0]);
      }
    }

    private static boolean finishLater() throws InterruptedException {
      Thread.sleep(300);
      System.out.println("finished");
      return true;
    }
  }
}
