package dev.baton.cancel;

import static dev.baton.thread.Fixtures.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.CancellationToken;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.fork.ForkGroup;
import dev.baton.fork.Scopes;
import dev.baton.thread.Fixtures;
import dev.baton.waiting.ExecutionContext;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CancellationTreeTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final CompletableFuture<Thread> sleeper = new CompletableFuture<>();

  @Test
  void cancellationReachesASleeperWhoseScopesAnotherTaskHasHalfLinked() {
    Scheduler scheduler = fixtures.create(1);
    try (Scheduler.Attachment unused = scheduler.attach();
        TaskGroup group = TaskGroup.open()) {
      group.run(
          () ->
              Scopes.under(
                  CancellationToken.none(),
                  () -> Scopes.under(CancellationToken.none(), this::linkOneLevelAndSleep)));
      Thread thread = sleeper.join();
      eventually(() -> thread.getState() == Thread.State.WAITING);
      group.cancel();
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
  }

  /** Leaves the tree as a task of a nested group does that is preempted after its first link. */
  private boolean linkOneLevelAndSleep() throws InterruptedException {
    ForkGroup section = requireNonNull(ForkGroup.runningOn(ExecutionContext.current()));
    requireNonNull(section.parent()).node().addChild(section);
    section.node().linked = true;
    sleeper.complete(Thread.currentThread());
    new Event().await();
    return true;
  }
}
