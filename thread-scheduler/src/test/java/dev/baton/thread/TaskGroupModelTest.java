package dev.baton.thread;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.resource.StillManagers;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** A task group's completion against its waiters and its cancellation. */
@ModelCheck
class TaskGroupModelTest {
  @Test
  void thiefAgainstAwait() {
    Stage.check(ThiefAgainstAwait.class);
  }

  public static class ThiefAgainstAwait extends ParentAndThief {
    private final Signal awaiting = new Signal();

    @Override
    void parent() {
      try (TaskGroup group = TaskGroup.open()) {
        Task<Integer> first =
            group.fork(
                () -> {
                  stolen.give();
                  awaiting.take(); // So that the parent is on its way to sleep.
                  return 1;
                });
        Task<Integer> second =
            group.fork(
                () -> {
                  awaiting.give();
                  return 2;
                });
        stolen.take();
        group.await();
        Explorer.require(first.result() + second.result() == 3, "both results are there");
      }
    }
  }

  @Test
  void inlineFinishAgainstOutsideWaiter() {
    Stage.check(InlineFinishAgainstOutsideWaiter.class);
  }

  /** The opener runs its task on the fast path, and the task shows the group to another thread. */
  public static class InlineFinishAgainstOutsideWaiter extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal published = new Signal();
    private TaskGroup group;

    public InlineFinishAgainstOutsideWaiter() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void outsider() {
      scheduler.execute(this::opener);
      scheduler.shutdown();
      published.take();
      outsiderAwaits(group);
    }

    private void opener() {
      group = TaskGroup.open();
      group.run(
          () -> {
            published.give();
            finishTask();
          });
      openerAwaits(group);
    }

    void finishTask() {}

    void outsiderAwaits(TaskGroup awaited) {
      awaited.await();
    }

    void openerAwaits(TaskGroup awaited) {
      awaited.await();
    }
  }

  @Test
  void inlineFailureAgainstOutsideWaiter() {
    Stage.check(InlineFailureAgainstOutsideWaiter.class);
  }

  /** The opener was waiting before the task failed, so it is told, whoever else is. */
  public static class InlineFailureAgainstOutsideWaiter extends InlineFinishAgainstOutsideWaiter {
    private final ArithmeticException failure = new ArithmeticException();

    @Override
    void finishTask() {
      throw failure;
    }

    @Override
    void outsiderAwaits(TaskGroup awaited) {
      throwsFailure(awaited); // It may come too late, and find the group ready for reuse.
    }

    @Override
    void openerAwaits(TaskGroup awaited) {
      Explorer.require(throwsFailure(awaited), "the opener's await throws what its task threw");
    }

    private boolean throwsFailure(TaskGroup awaited) {
      try {
        awaited.await();
        return false;
      } catch (ArithmeticException thrown) {
        return true;
      }
    }
  }

  @Test
  void outsideForkAgainstCancel() {
    Stage.check(OutsideForkAgainstCancel.class);
  }

  public static class OutsideForkAgainstCancel extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal opened = new Signal();
    private TaskGroup group;
    private volatile boolean ran;

    public OutsideForkAgainstCancel() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void opener() {
      try (Scheduler.Attachment attachment = scheduler.attach()) {
        group = TaskGroup.open();
      }
      opened.give();
      group.run(() -> ran = true);
      boolean completed = group.awaitStatus() == TaskGroup.Status.COMPLETED;
      Explorer.require(ran || !completed, "a dropped task makes the group cancelled");
      scheduler.shutdown();
    }

    @Role
    public void canceller() {
      opened.take();
      group.cancel();
    }
  }

  @Test
  void outsideForkAgainstShutdown() {
    Stage.check(OutsideForkAgainstShutdown.class);
  }

  /** A task that is left in its queue when the scheduler terminates would hang the wait. */
  public static class OutsideForkAgainstShutdown extends Stage {
    private final Scheduler scheduler = scheduler();
    private volatile boolean ran;

    public OutsideForkAgainstShutdown() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void forker() {
      try (Scheduler.Attachment attachment = scheduler.attach();
          TaskGroup group = TaskGroup.open()) {
        group.run(() -> ran = true);
        group.await();
        Explorer.require(ran, "an accepted task runs");
      } catch (RejectedExecutionException refused) {
        Explorer.require(!ran, "a rejected task does not run");
      }
    }

    @Role
    public void closer() {
      scheduler.shutdown();
    }
  }

  @Test
  void cancelAgainstNestedSleep() {
    Stage.check(CancelAgainstNestedSleep.class);
  }

  /** Only the cancellation, passed down from the outer group, can end the inner task's wait. */
  public static class CancelAgainstNestedSleep extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal published = new Signal();
    private final Event never = new Event();
    private TaskGroup outer;

    public CancelAgainstNestedSleep() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void canceller() {
      scheduler.execute(this::root);
      scheduler.shutdown();
      published.take();
      outer.cancel();
    }

    private void root() {
      outer = TaskGroup.open();
      outer.run(this::child);
      Explorer.require(outer.awaitStatus() == TaskGroup.Status.CANCELLED, "it ends cancelled");
    }

    private void child() {
      try (TaskGroup inner = TaskGroup.open()) {
        inner.run(never::await);
        published.give();
        inner.await();
      }
    }
  }

  @Test
  void cancelAgainstEndOfRound() {
    Stage.check(CancelAgainstEndOfRound.class);
  }

  /** A cancellation belongs to the round that is ending, or else to the next. */
  public static class CancelAgainstEndOfRound extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal opened = new Signal();
    private final Signal cancelled = new Signal();
    private TaskGroup group;

    public CancelAgainstEndOfRound() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void waiter() {
      try (Scheduler.Attachment attachment = scheduler.attach()) {
        group = TaskGroup.open();
      }
      opened.give();
      TaskGroup.Status first = group.awaitStatus();
      cancelled.take();
      TaskGroup.Status second = group.awaitStatus();
      scheduler.shutdown();
      Explorer.require(first != second, "exactly one round is cancelled");
    }

    @Role
    public void canceller() {
      opened.take();
      group.cancel();
      cancelled.give();
    }
  }

  @Test
  void outsideForkAgainstClose() {
    Stage.check(OutsideForkAgainstClose.class);
  }

  public static class OutsideForkAgainstClose extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal opened = new Signal();
    private final Signal finished = new Signal();
    private TaskGroup group;
    private volatile boolean closed;
    private volatile boolean ranAfterClose;
    private volatile boolean eitherRefused;

    public OutsideForkAgainstClose() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void outsider() {
      scheduler.execute(this::opener);
      opened.take();
      onOutsider(group);
      finished.take();
      scheduler.shutdown();
    }

    private void opener() {
      group = TaskGroup.open();
      opened.give();
      onOpener(group);
      finished.give();
    }

    void onOutsider(TaskGroup shared) {
      fork(shared);
    }

    void onOpener(TaskGroup shared) {
      close(shared);
    }

    final void fork(TaskGroup shared) {
      try {
        shared.run(() -> ranAfterClose = closed);
      } catch (IllegalStateException tooLate) {
        eitherRefused = true;
      }
    }

    final void close(TaskGroup shared) {
      try {
        shared.close();
      } catch (IllegalStateException notAwaited) {
        eitherRefused = true;
      }
      closed = true;
    }

    @Override
    void checkOutcome() {
      requireNoLateTask();
      Explorer.require(
          eitherRefused, "the fork finds the group closed, or the close finds the task");
    }

    final void requireNoLateTask() {
      Explorer.require(!ranAfterClose, "no task outlives the close");
    }
  }

  @Test
  void openersForkAgainstOutsideClose() {
    Stage.check(OpenersForkAgainstOutsideClose.class);
  }

  public static class OpenersForkAgainstOutsideClose extends OutsideForkAgainstClose {
    /** The opener's fork has no fence, so both may return. Its task is then cancelled. */
    @Override
    void checkOutcome() {
      requireNoLateTask();
    }

    @Override
    void onOutsider(TaskGroup shared) {
      close(shared);
    }

    @Override
    void onOpener(TaskGroup shared) {
      fork(shared);
      shared.awaitStatus();
    }
  }
}
