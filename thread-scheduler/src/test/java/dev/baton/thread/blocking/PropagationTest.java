package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.awaitCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class PropagationTest extends EveryShape {
  private static final ThreadLocal<String> REQUEST = new ThreadLocal<>();

  private record State(String request, ClassLoader loader) {
    static State ofThisThread() {
      return new State(REQUEST.get(), Thread.currentThread().getContextClassLoader());
    }
  }

  private static final class Carrier implements Propagator<State> {
    @Override
    public State capture() {
      return State.ofThisThread();
    }

    @Override
    public void install(State state) {
      REQUEST.set(state.request());
      Thread.currentThread().setContextClassLoader(state.loader());
    }
  }

  private final Carrier carrier = new Carrier();

  @Test
  void stateFollowsEveryWayOfStartingATask() throws Exception {
    Scheduler carrying = create(SchedulerPolicy.builder().propagator(carrier));
    State expected = new State("request", new ClassLoader() {});
    List<State> seen = new CopyOnWriteArrayList<>();
    Callable<Boolean> note = () -> seen.add(State.ofThisThread());
    CyclicBarrier stolen = new CyclicBarrier(3);
    Action startAll =
        () -> {
          carrying.execute(new FutureTask<>(note));
          carrying.createGroup("other").execute(new FutureTask<>(note));
          carrying.submit(note).get();
          carrying.invoke(note);
          carrying.invokeAll(List.of(note));
          carrying.invokeAny(List.of(note));
          try (Scheduler.Attachment attached = carrying.attach();
              TaskGroup group = TaskGroup.open()) {
            for (int child = 0; child < 3; child++) {
              group.fork(() -> stolen.await() >= 0 && Parallel.join(note, note, Boolean::equals));
            }
            group.await();
          }
        };
    Sleeper caller =
        Sleeper.outside(
            () -> {
              carrier.install(expected);
              startAll.run();
              start(carrying, startAll).get();
            });
    assertThat(caller.ending()).isNull();
    carrying.close();
    assertThat(seen).hasSize(24).containsOnly(expected);
  }

  @Test
  void childRunInlineGetsTheStateOfItsForkAndLeavesItsParentsAlone() throws Exception {
    Scheduler carrying = create(SchedulerPolicy.builder().propagator(carrier));
    Action parent =
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            REQUEST.set("at the fork");
            Task<String> child = group.fork(REQUEST::get);
            group.run(() -> REQUEST.set("the child's"));
            REQUEST.set("later");
            group.await();
            assertThat(child.result()).isEqualTo("at the fork");
            assertThat(REQUEST.get()).isEqualTo("later");
          }
        };
    start(carrying, parent).get();
  }

  @Test
  void idleWorkersRetainNothingEvenAfterAFailure() {
    Scheduler carrying =
        create(SchedulerPolicy.builder().propagator(carrier).keepAlive(Duration.ofDays(1)));
    State own = carrier.capture();
    carrier.install(new State("request", new ClassLoader(null) {}));
    WeakReference<?> loader = new WeakReference<>(carrier.capture().loader());
    assertThatThrownBy(() -> carrying.invoke(() -> Integer.parseInt("x")))
        .isInstanceOf(NumberFormatException.class);
    carrier.install(own);
    awaitCollection(loader);
  }

  @Test
  void nothingIsCarriedUnlessThePolicyAsks() throws Exception {
    REQUEST.set("request");
    assertThat(scheduler.submit(REQUEST::get).get()).isNull();
    REQUEST.remove();
  }
}
