package dev.baton.thread;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.StillManagers;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import dev.baton.verification.Tally;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Submitted tasks against their cancellation and the policy's limits. */
@ModelCheck
class FutureModelTest {
  @Test
  void cancelAgainstRun() {
    Stage.check(CancelAgainstRun.class);
  }

  public static class CancelAgainstRun extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal started = new Signal();

    public CancelAgainstRun() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void canceller() throws InterruptedException, ExecutionException {
      Future<?> first = scheduler.submit(started::give);
      Future<Boolean> second = scheduler.submit(() -> Thread.interrupted());
      scheduler.shutdown();
      started.take();
      Explorer.require(first.cancel(true) == first.isCancelled(), "cancel tells the truth");
      Explorer.require(!second.get(), "the interrupt does not reach the next task");
    }
  }

  @Test
  void submitAgainstFullQueue() {
    Stage.check(SubmitAgainstFullQueue.class);
  }

  public static class SubmitAgainstFullQueue extends Stage {
    private final Scheduler scheduler =
        scheduler(SchedulerPolicy.builder().maxInFlight(1).maxQueued(1));
    private final Tally tally = new Tally();

    public SubmitAgainstFullQueue() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void submitter() {
      for (int chores = 0; chores < 3; chores++) {
        scheduler.execute(tally.chore());
      }
      scheduler.shutdown();
    }

    @Override
    void checkOutcome() {
      tally.requireEachRanOnce();
    }
  }
}
