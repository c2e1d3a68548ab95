package dev.baton.thread;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.resource.StillManagers;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import org.junit.jupiter.api.Test;

/** Sleep against push: work arrives while a worker is on its way to sleep. */
@ModelCheck
class SleepModelTest {
  @Test
  void submitAgainstSleep() {
    Stage.check(SubmitAgainstSleep.class);
  }

  /** The worker spins before one sleep and not before the next, so both ways are met. */
  public static class SubmitAgainstSleep extends Stage {
    private final Scheduler scheduler = scheduler();
    private final ScheduleGroup group = scheduler.createGroup("listed on demand");
    private final Signal ran = new Signal();

    public SubmitAgainstSleep() {
      super(StillManagers.ofOneCore());
    }

    @Role
    public void submitter() {
      for (int chores = 0; chores < 3; chores++) {
        group.execute(ran::give);
        ran.take();
      }
      scheduler.shutdown();
    }
  }

  @Test
  void twoChoresNeedTwoWorkers() {
    Stage.check(TwoChoresNeedTwoWorkers.class);
  }

  /** The second submission sees a searcher and wakes nobody, so that searcher has to. */
  public static class TwoChoresNeedTwoWorkers extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal secondRan = new Signal();

    public TwoChoresNeedTwoWorkers() {
      super(StillManagers.ofTwoCores());
    }

    @Role
    public void submitter() {
      scheduler.execute(secondRan::take);
      scheduler.execute(secondRan::give);
      scheduler.shutdown();
    }
  }

  @Test
  void forkAgainstSleep() {
    Stage.check(ForkAgainstSleep.class);
  }

  /** The parent keeps its virtual processor, so each child needs the other worker. */
  public static class ForkAgainstSleep extends ParentAndThief {
    @Override
    void parent() {
      try (TaskGroup group = TaskGroup.open()) {
        for (int forks = 0; forks < 2; forks++) {
          group.run(stolen::give);
          stolen.take();
        }
        group.await();
      }
    }
  }

  @Test
  void localPushAgainstSleep() {
    Stage.check(LocalPushAgainstSleep.class);
  }

  /** Each push moves the chore before it from the run-next slot to where thieves look. */
  public static class LocalPushAgainstSleep extends Stage {
    private final Scheduler scheduler = scheduler();
    private final Signal stolen = new Signal();

    public LocalPushAgainstSleep() {
      super(StillManagers.ofTwoCores());
    }

    @Role
    public void submitter() {
      scheduler.execute(this::parent);
    }

    private void parent() {
      scheduler.execute(stolen::give);
      for (int pushes = 0; pushes < 2; pushes++) {
        scheduler.execute(stolen::give);
        stolen.take();
      }
      scheduler.shutdown();
    }
  }
}
