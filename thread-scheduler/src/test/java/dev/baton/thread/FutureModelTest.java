package dev.baton.thread;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.StillManagers;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import dev.baton.verification.Tally;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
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

  @Test
  void submittersAgainstOneFreePlace() {
    Stage.check(SubmittersAgainstOneFreePlace.class);
  }

  /**
   * Each free place wakes only one of them, so a wake-up that is wasted leaves the other asleep.
   */
  public static class SubmittersAgainstOneFreePlace extends Stage {
    private final Scheduler scheduler =
        scheduler(SchedulerPolicy.builder().maxInFlight(1).maxQueued(1));
    private final Tally tally = new Tally();
    private final List<Runnable> chores = Stream.generate(tally::chore).limit(4).toList();
    private final Signal submitted = new Signal();

    public SubmittersAgainstOneFreePlace() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void first() {
      chores.subList(0, 2).forEach(scheduler::execute);
      submitted.give();
    }

    @Role
    public void second() {
      chores.subList(2, 4).forEach(scheduler::execute);
      submitted.take();
      scheduler.shutdown();
    }

    @Override
    void checkOutcome() {
      tally.requireEachRanOnce();
    }
  }

  @Test
  void lentSlotAgainstItsBorrowersEnd() {
    Stage.check(LentSlotAgainstItsBorrowersEnd.class);
  }

  public static class LentSlotAgainstItsBorrowersEnd extends Stage {
    private final Scheduler scheduler = scheduler(SchedulerPolicy.builder().maxInFlight(1));
    private final Signal submitted = new Signal();
    private volatile boolean waiterEnded;

    public LentSlotAgainstItsBorrowersEnd() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void submitter() {
      execute(
          scheduler,
          () -> {
            Future<Thread> inner = scheduler.submit(Thread::currentThread);
            scheduler.execute(
                () -> Explorer.require(waiterEnded, "a later task waits for the slot"));
            submitted.give();
            Explorer.require(
                inner.get() != Thread.currentThread(), "the task has a thread of its own");
            waiterEnded = true;
          });
      submitted.take();
      scheduler.shutdown();
    }
  }

  @Test
  void serialTaskAgainstItsThreadsSleep() {
    Stage.check(SerialTaskAgainstItsThreadsSleep.class);
  }

  public static class SerialTaskAgainstItsThreadsSleep extends Stage {
    private final Scheduler scheduler = scheduler(SchedulerPolicy.serial().toBuilder());
    private final Signal ran = new Signal();

    public SerialTaskAgainstItsThreadsSleep() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void submitter() {
      for (int task = 0; task < 2; task++) {
        scheduler.execute(ran::give);
        ran.take();
      }
      scheduler.shutdown();
    }
  }
}
