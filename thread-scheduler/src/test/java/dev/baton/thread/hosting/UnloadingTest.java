package dev.baton.thread.hosting;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.ChildJvm;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.FutureTask;
import java.util.function.BinaryOperator;
import jdk.jfr.FlightRecorder;
import org.junit.jupiter.api.Test;

/** A container runs an application on its own long-lived threads, and then drops it. */
public class UnloadingTest {
  @Test
  void anApplicationThatBundlesBatonIsUnloaded() throws Exception {
    assertThat(ChildJvm.run(Container.class, "bundled")).isEqualTo("unloaded");
  }

  @Test
  void theFirstUserOfASharedBatonLeavesNothingInItsThreads() throws Exception {
    assertThat(ChildJvm.run(Container.class, "shared").lines())
        .containsExactly("threads in its group: 0", "unloaded", "works in system, under app");
  }

  static final class Container {
    private Container() {}

    public static void main(String[] arguments) throws Exception {
      boolean bundled = arguments[0].equals("bundled");
      FutureTask<WeakReference<Application>> deployment = new FutureTask<>(() -> deploy(bundled));
      if (bundled) {
        FlightRecorder.getFlightRecorder(); // So that Baton adds its periodic events.
        deployment.run();
      } else {
        ThreadGroup group = new ThreadGroup("application");
        Thread thread = new Thread(group, deployment);
        thread.start();
        thread.join();
        System.out.println("threads in its group: " + group.activeCount());
      }
      WeakReference<Application> application = deployment.get();
      for (int tries = 0; tries < 400 && !application.refersTo(null); tries++) {
        Thread.sleep(100);
        System.gc();
      }
      System.out.println(application.refersTo(null) ? "unloaded" : "still loaded after 40 s");
      if (!bundled) {
        Thread worker = Scheduler.current().submit(Thread::currentThread).get();
        System.out.printf(
            "works in %s, under %s%n",
            worker.getThreadGroup().getName(), worker.getContextClassLoader().getName());
      }
    }

    private static WeakReference<Application> deploy(boolean bundled) throws Exception {
      try (Application application =
          new Application(bundled ? "dev.baton." : FirstUser.class.getName())) {
        application.run(bundled ? Bundler.class : FirstUser.class);
        return new WeakReference<>(application);
      }
    }
  }

  /** Leaves the default scheduler open, as it has no way to close it. */
  public static final class Bundler implements Runnable {
    @Override
    public void run() {
      // Steering would load JNA, whose thread lingers for 30 s.
      SchedulerPolicy.Builder brief =
          SchedulerPolicy.builder().binding(Binding.NONE).keepAlive(Duration.ofMillis(1));
      Scheduler.setDefaultPolicy(brief.build());
      Parallel.forRange(0, 1_000, index -> {});
      try (Scheduler pool = Scheduler.create(brief.build());
          Scheduler.Attachment unused = pool.attach()) {
        pool.schedule(() -> Context.current().isBlocked(), 1, MILLISECONDS).get();
        Context waiter = Context.current();
        pool.execute(waiter::unblock);
        Context.block();
        // Baton keeps a history for each class of body, and this class is the JDK's.
        Integer[] numbers = new Integer[100_000];
        Arrays.fill(numbers, 1);
        Parallel.scan(numbers, BinaryOperator.maxBy(Comparator.<Integer>naturalOrder()));
      } catch (Exception failure) {
        throw new AssertionError(failure);
      }
    }
  }

  /** Makes the default scheduler, one of its workers, and the service threads. */
  public static final class FirstUser implements Runnable {
    @Override
    public void run() {
      try {
        Scheduler.current().schedule(() -> 1, 1, MILLISECONDS).get();
      } catch (Exception failure) {
        throw new AssertionError(failure);
      }
    }
  }
}
