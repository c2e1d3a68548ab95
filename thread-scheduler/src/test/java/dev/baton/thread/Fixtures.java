package dev.baton.thread;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import dev.baton.thread.service.Watcher;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Makes schedulers on made-up machines, so that tests mean the same on any real one. After each
 * test it checks that they terminate and that their handlers heard of nothing unexpected.
 */
public final class Fixtures implements AfterEachCallback {
  /** Another module names its own factory here, to run these tests on its kind of scheduler. */
  private static final BiFunction<SchedulerPolicy.Builder, Environment, Scheduler> FACTORY =
      factory(System.getProperty("baton.test.factory"));

  /** Has the real watcher take on a duty. */
  public static final Consumer<BooleanSupplier> WATCHER = Watcher::takeOn;

  /** What the schedulers' handlers were told. A test that expects something clears it. */
  public final List<Throwable> uncaught = new CopyOnWriteArrayList<>();

  private final List<Scheduler> schedulers = new CopyOnWriteArrayList<>();

  /** Returns a scheduler that has a machine of this many CPUs to itself. */
  public Scheduler create(int processors) {
    return create(processors, SchedulerPolicy.builder());
  }

  public Scheduler create(int processors, SchedulingProtocol protocol) {
    return create(processors, SchedulerPolicy.builder().protocol(protocol));
  }

  public Scheduler create(int processors, SchedulerPolicy.Builder policy) {
    return create(new Environment(machine(1, processors)), policy.maxConcurrency(processors));
  }

  public Scheduler create(Environment environment, SchedulerPolicy.Builder policy) {
    policy.uncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
    Scheduler scheduler = FACTORY.apply(policy, environment);
    schedulers.add(scheduler);
    return scheduler;
  }

  /** Like {@link #create(int)}, in an {@link Unwatched} environment. */
  public Scheduler createUnwatched(int processors) {
    return createUnwatched(processors, SchedulerPolicy.builder());
  }

  public Scheduler createUnwatched(int processors, SchedulingProtocol protocol) {
    return createUnwatched(processors, SchedulerPolicy.builder().protocol(protocol));
  }

  public Scheduler createUnwatched(int processors, SchedulerPolicy.Builder policy) {
    return create(new Unwatched(1, processors), policy.maxConcurrency(processors));
  }

  @SuppressWarnings("unchecked") // The property names a class of this type.
  private static BiFunction<SchedulerPolicy.Builder, Environment, Scheduler> factory(String name) {
    if (name == null) {
      return (policy, environment) -> new ThreadScheduler(policy.build(), environment);
    }
    try {
      return Class.forName(name).asSubclass(BiFunction.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  public static ResourceManager machine(int nodes, int cpusPerNode) {
    return ResourceManager.of(Topology.uniform(nodes, cpusPerNode));
  }

  /** Waits for a state that no event announces. The test's timeout ends a wait in vain. */
  public static void eventually(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.currentThread().isInterrupted()).as("interrupted").isFalse();
      LockSupport.parkNanos(200_000);
    }
  }

  /** Keeps the CPU, and so the virtual processor, until the condition holds. */
  public static void computeUntil(BooleanSupplier condition) {
    while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
      Thread.onSpinWait();
    }
  }

  /** The parent keeps its virtual processor until another worker has run its child. */
  public static void haveOneForkStolen(Scheduler scheduler) {
    scheduler.invoke(
        () -> {
          AtomicBoolean stolen = new AtomicBoolean();
          try (TaskGroup group = TaskGroup.open()) {
            group.run(() -> stolen.set(true));
            computeUntil(stolen::get);
            group.await();
          }
          return 0;
        });
  }

  public static void computeFor(long nanos) {
    long start = System.nanoTime();
    computeUntil(() -> System.nanoTime() - start >= nanos);
  }

  public static void awaitCollection(Reference<?> reference) {
    eventually(
        () -> {
          System.gc();
          return reference.get() == null;
        });
  }

  @Override
  public void afterEach(ExtensionContext context) throws InterruptedException {
    schedulers.forEach(Scheduler::shutdownNow);
    for (Scheduler scheduler : schedulers) {
      assertThat(scheduler.awaitTermination(20, SECONDS)).as("%s terminates", scheduler).isTrue();
    }
    assertThat(uncaught).as("uncaught exceptions").isEmpty();
  }
}
