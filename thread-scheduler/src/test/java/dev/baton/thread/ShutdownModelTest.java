package dev.baton.thread;

import dev.baton.Locks;
import dev.baton.Scheduler;
import dev.baton.resource.StillManagers;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import dev.baton.verification.Tally;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

/** Submit against shutdown: a task is run, rejected or handed back, and only one of the three. */
@ModelCheck
class ShutdownModelTest {
  public abstract static class Submitter extends Stage {
    final ThreadScheduler scheduler = scheduler();
    private final Tally tally = new Tally();

    Submitter() {
      super(StillManagers.ofOneCore());
    }

    /** Whoever is left holding the chore runs it, so that the tally counts every fate. */
    final void submitThrough(Executor entrance) {
      Runnable chore = tally.chore();
      try {
        entrance.execute(chore);
      } catch (RejectedExecutionException rejected) {
        chore.run();
      }
    }

    @Override
    final void checkOutcome() {
      tally.requireEachRanOnce();
    }
  }

  @Test
  void submitAgainstShutdown() {
    Stage.check(SubmitAgainstShutdown.class);
  }

  public static class SubmitAgainstShutdown extends Submitter {
    @Role
    public void submitter() {
      submitThrough(scheduler);
    }

    @Role
    public void closer() {
      scheduler.close();
    }
  }

  @Test
  void submitAgainstShutdownNow() {
    Stage.check(SubmitAgainstShutdownNow.class);
  }

  public static class SubmitAgainstShutdownNow extends Submitter {
    @Role
    public void submitter() {
      submitThrough(scheduler);
    }

    @Role
    public void stopper() {
      scheduler.shutdownNow().forEach(Runnable::run);
    }
  }

  @Test
  void submitAgainstLastWorkerOut() {
    Stage.check(SubmitAgainstLastWorkerOut.class);
  }

  /** The late task meets a scheduler that has terminated but still has its spare and its core. */
  public static class SubmitAgainstLastWorkerOut extends Submitter {
    @Role
    public void submitter() {
      Signal started = new Signal();
      scheduler.execute(
          () -> {
            started.give();
            scheduler.shutdown();
          });
      started.take();
      // As if it had passed the first check for shutdown just before.
      submitThrough(chore -> scheduler.dispatcher.router.enqueue(null, chore));
    }
  }

  @Test
  void shutdownNowAgainstLockWait() {
    Stage.check(ShutdownNowAgainstLockWait.class);
  }

  /** The wait ignores interrupts, so only being roused can end it. */
  public static class ShutdownNowAgainstLockWait extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal started = new Signal();
    private final Lock taken = Locks.newLock();

    public ShutdownNowAgainstLockWait() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void stopper() {
      taken.lock();
      scheduler.execute(this::waitForLock);
      started.take();
      scheduler.shutdownNow();
    }

    private void waitForLock() {
      started.give();
      try {
        taken.lock();
        Explorer.require(false, "the lock stays with its holder");
      } catch (CancellationException expected) {
        // The scheduler can terminate.
      }
    }
  }
}
