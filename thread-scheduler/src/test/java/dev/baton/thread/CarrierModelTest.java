package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.StillManagers;
import dev.baton.thread.dispatch.CarriedThread;
import dev.baton.thread.dispatch.Carrier;
import dev.baton.thread.dispatch.CarrierDriver;
import dev.baton.thread.dispatch.Dispatcher;
import dev.baton.thread.dispatch.Worker;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The user-mode driver: a carried thread that unmounts to wait, against the requests to resume it.
 * Lincheck cannot mount virtual threads, so a script of two steps stands in for one.
 */
@ModelCheck
class CarrierModelTest {
  @Test
  void requestAgainstUnmounting() {
    Stage.check(RequestAgainstUnmounting.class);
  }

  /** The carrier may still be unmounting the thread, or be searching, or have gone to sleep. */
  public static class RequestAgainstUnmounting extends Stage {
    private final ThreadScheduler scheduler =
        scheduler(SchedulerPolicy.builder(), ScriptDriver::new);
    private final Script script = new Script((ScriptDriver) scheduler.dispatcher.driver);

    public RequestAgainstUnmounting() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void waker() {
      script.start();
      scheduler.shutdown();
      script.started.take();
      script.wake();
    }

    @Override
    void checkOutcome() {
      Explorer.require(script.endings.get() == 1, "the thread ends once");
    }
  }

  @Test
  void requestAgainstRequest() {
    Stage.check(RequestAgainstRequest.class);
  }

  public static class RequestAgainstRequest extends Stage {
    private final ThreadScheduler scheduler =
        scheduler(SchedulerPolicy.builder(), ScriptDriver::new);
    private final Script script = new Script((ScriptDriver) scheduler.dispatcher.driver);
    private final Signal go = new Signal();

    public RequestAgainstRequest() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void first() {
      script.start();
      scheduler.shutdown();
      script.started.take();
      go.give();
      script.wake();
    }

    @Role
    public void second() {
      go.take();
      script.wake();
    }

    @Override
    void checkOutcome() {
      Explorer.require(script.endings.get() == 1, "the thread ends once");
    }
  }

  /** Waits for a permit, and ends. */
  private static final class Script extends CarriedThread {
    final Signal started = new Signal();
    final AtomicInteger endings = new AtomicInteger();
    final GroupQueues group;
    private final ScriptDriver driver;
    private volatile boolean permit;

    Script(ScriptDriver driver) {
      this.driver = driver;
      group = driver.defaultGroup();
    }

    void start() {
      driver.enter();
      queueToResume();
    }

    void wake() {
      permit = true;
      requestResumption();
    }

    /** Returns whether the carrier must queue it again. */
    boolean mount() {
      markMounted();
      if (permit) {
        endings.incrementAndGet();
        driver.exit();
        return false;
      }
      started.give();
      return !tryLetGo();
    }

    @Override
    protected void queueToResume() {
      driver.resume(this, group);
    }

    @Override
    protected void wantedWhileMounted() {}
  }

  private static final class ScriptDriver extends CarrierDriver {
    ScriptDriver(Dispatcher dispatcher) {
      super(dispatcher);
    }

    @Override
    public Worker newWorker(String name) {
      return new Carrier(this, name) {
        @Override
        protected void carry(Runnable first) {
          for (Runnable entry = first; entry != null; ) {
            Script script = (Script) ((RunnableContext) entry).context();
            Runnable successor = script.mount() ? yieldTo(script, script.group) : null;
            entry = successor != null ? successor : next();
          }
        }
      };
    }

    @Override
    protected Thread platformThread() {
      return Thread.currentThread();
    }

    @Override
    protected void carryWithoutSeat(RunnableContext runnable) {
      throw new AssertionError("There is no watcher to ask for this");
    }

    @Override
    protected int threadCount() {
      return 1;
    }

    @Override
    public boolean tryPushLocal(GroupQueues group, Runnable chore) {
      return false;
    }

    @Override
    public void stopContexts() {}

    @Override
    public Stream<Thread> threadsInTasks() {
      return Stream.empty();
    }

    @Override
    public Stream<Thread> carriedThreads() {
      return Stream.empty();
    }

    @Override
    public Map<Thread, Thread> mountedThreads() {
      return Map.of();
    }
  }
}
