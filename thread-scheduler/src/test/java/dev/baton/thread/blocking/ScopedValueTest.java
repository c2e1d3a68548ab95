package dev.baton.thread.blocking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.Pipeline;
import dev.baton.Scheduler;
import dev.baton.TaskSet;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Propagators that wrap the call. These tests compile for Java 17, and so use reflection. */
class ScopedValueTest {
  private static final ThreadLocal<String> USER = new ThreadLocal<>();

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private record Key(Object scopedValue) {
    static Key create() throws ReflectiveOperationException {
      return new Key(Class.forName("java.lang.ScopedValue").getMethod("newInstance").invoke(null));
    }

    Object orElse(Object other) throws ReflectiveOperationException {
      return scopedValue.getClass().getMethod("orElse", Object.class).invoke(scopedValue, other);
    }

    <T> T where(Object value, Callable<T> body) throws Exception {
      Class<?> type = scopedValue.getClass();
      Object carrier = type.getMethod("where", type, Object.class).invoke(null, scopedValue, value);
      FutureTask<T> call = new FutureTask<>(body);
      carrier.getClass().getMethod("run", Runnable.class).invoke(carrier, call);
      return call.get();
    }
  }

  private static final class Wrapper implements Propagator<String> {
    @Override
    public String capture() {
      return USER.get();
    }

    @Override
    public <T> T call(String user, Callable<T> task) throws Exception {
      String own = USER.get();
      USER.set(user);
      try {
        return task.call();
      } finally {
        USER.set(own);
      }
    }
  }

  /** Returns what a reading gives in three iterations and three items, each on its own thread. */
  private static List<Object> seenEverywhere(Callable<Object> reading) throws Exception {
    CyclicBarrier apart = new CyclicBarrier(3);
    Callable<Object> together = () -> apart.await() >= 0 ? reading.call() : null;
    List<Callable<Object>> three = Collections.nCopies(3, together);
    try (TaskSet<Object> set = TaskSet.open()) {
      return List.of(
          Parallel.map(three, Partitioner.concurrently(3), Callable::call),
          Pipeline.from(three).map(3, Callable::call).toList(),
          Collections.nCopies(3, set.fork(reading).await()));
    }
  }

  @Test
  void aPropagatorMayWrapTheCallInsteadOfInstalling() throws Exception {
    Scheduler scheduler = fixtures.create(2, SchedulerPolicy.builder().propagator(new Wrapper()));
    USER.set("ada");
    try {
      assertThat(scheduler.invoke(() -> seenEverywhere(USER::get)))
          .containsOnly(Collections.nCopies(3, "ada"));
      FutureTask<String> plain = new FutureTask<>(USER::get);
      scheduler.execute(plain);
      assertThat(plain.get()).isEqualTo("ada");
    } finally {
      USER.remove();
    }
    assertThatIllegalArgumentException().isThrownBy(() -> Propagator.ofScopedValues(USER));
  }

  @Test
  @EnabledForJreRange(minVersion = 25)
  void chosenScopedValuesAreBoundInEveryTask() throws Exception {
    Key request = Key.create();
    Key tenant = Key.create();
    Key unbound = Key.create();
    Propagator<?> propagator =
        Propagator.ofScopedValues(request.scopedValue, unbound.scopedValue, tenant.scopedValue)
            .and(new Wrapper());
    Scheduler scheduler = fixtures.create(2, SchedulerPolicy.builder().propagator(propagator));
    Callable<Object> reading =
        () -> request.orElse("-") + " " + tenant.orElse("-") + " " + unbound.orElse("-");

    Callable<List<Object>> everywhere = () -> scheduler.invoke(() -> seenEverywhere(reading));
    assertThat(request.where("17", () -> tenant.where("acme", everywhere)))
        .containsOnly(Collections.nCopies(3, "17 acme -"));
    assertThat(everywhere.call()).containsOnly(Collections.nCopies(3, "- - -"));

    IOException failure = new IOException();
    Callable<Object> failing =
        () -> {
          throw failure;
        };
    assertThatThrownBy(request.where("18", () -> scheduler.submit(failing))::get)
        .cause()
        .isSameAs(failure);
  }
}
