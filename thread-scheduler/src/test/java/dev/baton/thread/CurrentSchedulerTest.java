package dev.baton.thread;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Location;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which scheduler work goes to: the default one, an attached one, or the task's own. */
class CurrentSchedulerTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private static List<Scheduler> whereForksRun() {
    return Parallel.join(Scheduler::current, Scheduler::current, List::of);
  }

  @Test
  void theDefaultSchedulerFollowsThePolicySetBeforeItExists() {
    Scheduler.current().close();
    Scheduler.setDefaultPolicy(SchedulerPolicy.builder().name("chosen").build());
    try (Scheduler scheduler = Scheduler.current()) {
      assertThat(scheduler.policy().name()).isEqualTo("chosen");
      assertThat(whereForksRun()).containsOnly(scheduler);
      assertThatThrownBy(() -> Scheduler.setDefaultPolicy(SchedulerPolicy.defaults()))
          .hasMessageContaining("already exists");
    } finally {
      Scheduler.setDefaultPolicy(SchedulerPolicy.defaults());
    }
  }

  @Test
  void attachmentsNestOnAWorker() {
    Scheduler home = fixtures.create(1);
    Scheduler outer = fixtures.create(1);
    Scheduler inner = fixtures.create(1);
    home.invoke(
        () -> {
          try (Scheduler.Attachment first = outer.attach()) {
            try (Scheduler.Attachment second = inner.attach()) {
              assertThat(whereForksRun()).containsOnly(inner);
              assertThatThrownBy(first::close).hasMessageContaining("innermost first");
            }
            assertThat(whereForksRun()).containsOnly(outer);
          }
          return assertThat(whereForksRun()).containsOnly(home);
        });
  }

  @Test
  void aForgottenAttachmentIsReportedAndDoesNotReachTheNextTask() {
    Scheduler home = fixtures.create(1);
    home.execute(fixtures.create(1)::attach);
    Fixtures.eventually(
        () ->
            fixtures.uncaught.removeIf(failure -> failure.getMessage().contains("still attached")));
    assertThat(home.invoke(Scheduler::current)).isSameAs(home);
  }

  @Test
  void loopsStayHomeWhileTheCommonPoolIsJammed() {
    Scheduler scheduler = fixtures.create(2);
    CountDownLatch unjam = new CountDownLatch(1);
    Set<Scheduler> seen = ConcurrentHashMap.newKeySet();
    try {
      for (int task = 0; task < ForkJoinPool.getCommonPoolParallelism(); task++) {
        ForkJoinPool.commonPool().execute(() -> awaitUninterruptibly(unjam));
      }
      scheduler.invoke(
          () -> {
            Parallel.forRange(0, 1_000, index -> seen.add(Scheduler.current()));
            return null;
          });
    } finally {
      unjam.countDown();
    }
    assertThat(seen).containsOnly(scheduler);
  }

  @Test
  @Tag("platform-contexts")
  void workersFollowThePolicy() {
    Scheduler scheduler =
        fixtures.create(1, SchedulerPolicy.builder().name("indexer").contextPriority(3));
    Thread worker = scheduler.invoke(Thread::currentThread);
    assertThat(worker.getName()).startsWith("indexer-worker-");
    assertThat(worker.getPriority()).isEqualTo(3);
  }

  @Test
  void refusesANodeThatThePolicyLeavesOut() {
    Scheduler scheduler =
        fixtures.create(
            new Environment(Fixtures.machine(2, 1)), SchedulerPolicy.builder().nodes(0));
    assertThatThrownBy(() -> scheduler.createGroup("far", Location.node(1)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageEndingWith("[0]");
  }
}
