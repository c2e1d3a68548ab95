package dev.baton.thread;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.resource.StillManagers;
import dev.baton.thread.dispatch.WorkerContext;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import dev.baton.verification.Tally;
import dev.baton.waiting.ExecutionContext;
import org.junit.jupiter.api.Test;

/** Recall against dispatch: a seat is taken away while its holder uses it or gives it up. */
@ModelCheck
class RecallModelTest {
  @Test
  void rivalAgainstDispatch() {
    Stage.check(RivalAgainstDispatch.class);
  }

  public static class RivalAgainstDispatch extends Stage {
    private final Scheduler holder = scheduler();
    private final Scheduler rival = scheduler();
    private final Tally tally = new Tally();
    private final Signal started = new Signal();

    public RivalAgainstDispatch() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void submitter() {
      holder.execute(started::give);
      started.take();
      rival.execute(started::give);
      holder.execute(tally.chore());
      started.take();
      holder.shutdown();
      rival.shutdown();
    }

    @Override
    void checkOutcome() {
      tally.requireEachRanOnce();
    }
  }

  @Test
  void recallAgainstCheckpoint() {
    Stage.check(RecallAgainstCheckpoint.class);
  }

  /** Two tasks hold both cores until the rival has run, so the recalled one has to notice. */
  public static class RecallAgainstCheckpoint extends Stage {
    private final Scheduler holder = scheduler();
    private final Scheduler rival = scheduler();
    private final Hog first = new Hog();
    private final Hog second = new Hog();

    public RecallAgainstCheckpoint() {
      super(StillManagers.ofTwoCores());
    }

    @Role
    public void submitter() {
      first.start(holder);
      second.start(holder);
      rival.execute(
          () -> {
            first.rivalRan.give();
            second.rivalRan.give();
          });
      first.recalled.give();
      second.recalled.give();
      holder.shutdown();
      rival.shutdown();
    }

    private static final class Hog implements Runnable {
      final Signal started = new Signal();
      final Signal recalled = new Signal();
      final Signal rivalRan = new Signal();

      void start(Scheduler scheduler) {
        scheduler.execute(this);
        started.take();
      }

      @Override
      public void run() {
        started.give();
        ExecutionContext.current().checkpoint();
        recalled.take();
        ExecutionContext.current().checkpoint();
        rivalRan.take();
      }
    }
  }

  @Test
  void revocationAgainstBlocking() {
    Stage.check(RevocationAgainstBlocking.class);
  }

  /** The watcher takes the seat of a thread that it wrongly thinks blocked. */
  public static class RevocationAgainstBlocking extends Stage {
    final ThreadScheduler scheduler = scheduler();
    final Signal started = new Signal();
    private WorkerContext context;

    public RevocationAgainstBlocking() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void watcher() {
      execute(scheduler, this::parent);
      started.take();
      scheduler.dispatcher.revoker.revoke(context);
    }

    private void parent() throws InterruptedException {
      context = (WorkerContext) ExecutionContext.current();
      awaitChild();
      scheduler.shutdown();
    }

    void awaitChild() throws InterruptedException {
      Event childRan = new Event();
      scheduler.execute(childRan::set);
      started.give();
      childRan.await();
    }
  }

  @Test
  void revocationAgainstUndeclaredWait() {
    Stage.check(RevocationAgainstUndeclaredWait.class);
  }

  /** The parent keeps its seat, so only the watcher lets the child run. */
  public static class RevocationAgainstUndeclaredWait extends RevocationAgainstBlocking {
    @Override
    void awaitChild() {
      Signal childRan = new Signal();
      scheduler.execute(childRan::give);
      started.give();
      childRan.take();
    }
  }

  @Test
  void revocationAgainstPush() {
    Stage.check(RevocationAgainstPush.class);
  }

  /** The seat goes just as the parent makes the child its next task. */
  public static class RevocationAgainstPush extends RevocationAgainstBlocking {
    @Override
    void awaitChild() {
      Signal childRan = new Signal();
      started.give();
      scheduler.execute(childRan::give);
      childRan.take();
    }
  }

  @Test
  void revocationAgainstRevocation() {
    Stage.check(RevocationAgainstRevocation.class);
  }

  /**
   * Two threads have found the same task blocked. The task's own stands in for the second, since
   * the search does not reach this race with a third thread.
   */
  public static class RevocationAgainstRevocation extends Stage {
    private final ThreadScheduler scheduler = scheduler();
    private final Tally tally = new Tally();
    private final Signal started = new Signal();
    private final Signal otherIsDone = new Signal();
    private final Signal release = new Signal();
    private WorkerContext context;

    public RevocationAgainstRevocation() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void watcher() {
      scheduler.execute(
          () -> {
            context = (WorkerContext) ExecutionContext.current();
            started.give();
            scheduler.dispatcher.revoker.revoke(context);
            otherIsDone.give();
            release.take();
          });
      started.take();
      scheduler.dispatcher.revoker.revoke(context);
      otherIsDone.take();
      Explorer.require(context.isStalled(), "the blocked task still counts as in flight");
      scheduler.execute(tally.chore());
      release.give();
      scheduler.shutdown();
    }

    @Override
    void checkOutcome() {
      tally.requireEachRanOnce();
    }
  }

  @Test
  void evictionAgainstTermination() {
    Stage.check(EvictionAgainstTermination.class);
  }

  /** The watcher moves a run-next chore just as its worker finds nothing left and leaves. */
  public static class EvictionAgainstTermination extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Tally tally = new Tally();
    private final Signal pushed = new Signal();

    public EvictionAgainstTermination() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void watcher() {
      Signal seen = new Signal();
      scheduler.execute(
          () -> {
            scheduler.execute(tally.chore());
            scheduler.shutdown();
            pushed.give();
            seen.take();
          });
      pushed.take();
      stallDetector.look(0, /* coreWanted= */ false, /* thorough= */ true);
      seen.give();
      stallDetector.look(0, /* coreWanted= */ false, /* thorough= */ true);
    }

    @Override
    void checkOutcome() {
      tally.requireEachRanOnce();
    }
  }
}
