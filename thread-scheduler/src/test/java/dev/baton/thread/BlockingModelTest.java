package dev.baton.thread;

import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.StillManagers;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import org.junit.jupiter.api.Test;

/** Block against unblock: a context is resumed while it is still passing its seat on. */
@ModelCheck
class BlockingModelTest {
  public abstract static class Blocker extends Stage {
    final Scheduler scheduler = scheduler();
    private final Signal published = new Signal();
    private Context blocker;
    private volatile boolean unblocking;

    Blocker(ResourceManager resources) {
      super(resources);
    }

    final void block() throws InterruptedException {
      blocker = Context.current();
      published.give();
      Context.block();
      Explorer.require(unblocking, "block returns only for an unblock");
    }

    final void unblock() {
      published.take();
      unblocking = true;
      blocker.unblock();
    }
  }

  @Test
  void unblockFromOutside() {
    Stage.check(UnblockFromOutside.class);
  }

  public static class UnblockFromOutside extends Blocker {
    public UnblockFromOutside() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void outsider() {
      execute(scheduler, this::block);
      scheduler.shutdown();
      unblock();
    }
  }

  @Test
  void unblockFromAnotherWorker() {
    Stage.check(UnblockFromAnotherWorker.class);
  }

  public static class UnblockFromAnotherWorker extends Blocker {
    public UnblockFromAnotherWorker() {
      super(StillManagers.ofTwoCores());
    }

    @Role
    public void submitter() {
      execute(scheduler, this::block);
      execute(scheduler, this::unblock);
      scheduler.shutdown();
    }
  }

  @Test
  void unblockAgainstInterrupt() {
    Stage.check(UnblockAgainstInterrupt.class);
  }

  /** An unblock that loses to the interrupt must still end the next block. */
  public static class UnblockAgainstInterrupt extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal published = new Signal();
    private Context blocker;
    private Thread thread;

    public UnblockAgainstInterrupt() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void outsider() {
      execute(scheduler, this::blockUntilUnblocked);
      scheduler.shutdown();
      published.take();
      thread.interrupt();
      blocker.unblock();
    }

    private void blockUntilUnblocked() throws InterruptedException {
      blocker = Context.current();
      thread = Thread.currentThread();
      published.give();
      try {
        Context.block();
      } catch (InterruptedException expected) {
        Context.block();
      }
    }
  }

  @Test
  void interruptAgainstGroupWait() {
    Stage.check(InterruptAgainstGroupWait.class);
  }

  /** Only a cancellation ends the task, so the wait hangs if it overlooks the interrupt. */
  public static class InterruptAgainstGroupWait extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal published = new Signal();
    private Thread thread;

    public InterruptAgainstGroupWait() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void waiter() {
      try (Scheduler.Attachment attached = scheduler.attach();
          TaskGroup group = TaskGroup.open()) {
        group.run(this::sleepInAnInnerGroup);
        thread = Thread.currentThread();
        published.give();
        Explorer.require(group.awaitStatus() == TaskGroup.Status.CANCELLED, "it is cancelled");
      }
      Explorer.require(Thread.interrupted(), "the flag is kept");
      scheduler.shutdown();
    }

    /** A list's second waiter is woken from inside a JDK map, where the checker cannot see it. */
    private void sleepInAnInnerGroup() {
      try (TaskGroup inner = TaskGroup.open()) {
        inner.run(new Event()::await);
        inner.await();
      }
    }

    @Role
    public void interrupter() {
      published.take();
      thread.interrupt();
    }
  }

  @Test
  void eventAgainstOutsideWaiter() {
    Stage.check(EventAgainstOutsideWaiter.class);
  }

  public static class EventAgainstOutsideWaiter extends Race {
    private final Event event = new Event();

    @Role
    public void setter() {
      event.set();
    }

    @Role
    public void waiter() throws InterruptedException {
      event.await();
    }
  }

  @Test
  void yieldAgainstSubmit() {
    Stage.check(YieldAgainstSubmit.class);
  }

  public static class YieldAgainstSubmit extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal started = new Signal();

    public YieldAgainstSubmit() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void submitter() {
      scheduler.execute(
          () -> {
            started.give();
            Context.yieldNow();
          });
      started.take();
      scheduler.execute(Context::yieldNow);
      scheduler.shutdown();
    }
  }

  @Test
  void submitAtTheThreadLimit() {
    Stage.check(SubmitAtTheThreadLimit.class);
  }

  /** A grant finds no thread to use it, just as the only one wakes or frees up. */
  public static class SubmitAtTheThreadLimit extends Stage {
    private final Scheduler scheduler = scheduler(SchedulerPolicy.builder().maxContexts(1));
    private final Signal started = new Signal();
    private final Event event = new Event();

    public SubmitAtTheThreadLimit() {
      super(StillManagers.ofTwoCores());
    }

    @Role
    public void submitter() {
      execute(
          scheduler,
          () -> {
            started.give();
            event.await();
          });
      started.take();
      event.set();
      scheduler.execute(() -> {});
      scheduler.shutdown();
    }
  }
}
