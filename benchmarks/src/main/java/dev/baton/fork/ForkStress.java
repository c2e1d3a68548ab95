package dev.baton.fork;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.baton.waiting.Waiter;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The fork fast path, on a context that has no scheduler behind it. */
public final class ForkStress {
  private ForkStress() {}

  /** A calm context of the calling thread. */
  private static final class LoneContext extends ForkContext {

    LoneContext(SearcherCount searchers, WorkStealingQueue renewed) {
      super(Thread.currentThread(), null, searchers);
      away = false;
      checkpoint();
      queue = renewed;
    }

    @Override
    protected void signalWork() {}

    @Override
    protected void listQueue() {}

    @Override
    protected @Nullable StealableChore<?> stealWithin(ForkGroup group) {
      return null;
    }

    @Override
    protected boolean repay() {
      return true;
    }

    @Override
    public long spinNanos() {
      return 0;
    }

    @Override
    protected void suspend(Waiter waiter, long timeoutNanos) {}

    @Override
    protected void resume() {}

    @Override
    protected void stepAside() {}

    @Override
    public void yieldNow() {}

    @Override
    protected void leave() {}

    @Override
    protected void requestWatch() {}
  }

  /**
   * An outside thread's fork, which the watcher does not cover, pushes and looks for a searcher,
   * while the last one signs off and looks again.
   */
  @JCStressTest
  @State
  @Outcome(id = "true, true", expect = FORBIDDEN, desc = "Each relies on the other: a lost wake-up")
  @Outcome(expect = ACCEPTABLE, desc = "At least one sees the other")
  public static class OutsideForkAgainstLastLook {
    private final SearcherCount searchers = new SearcherCount();
    private final WorkStealingQueue queue = new WorkStealingQueue(1, 2, 0);

    private final StealableChore<?> chore = new StealableChore<>(null, null);

    public OutsideForkAgainstLastLook() {
      searchers.increment();
      queue.renew();
    }

    @Actor
    public void forker(ZZ_Result saw) {
      queue.push(chore);
      saw.r1 = !searchers.isZero();
    }

    @Actor
    public void searcher(ZZ_Result saw) {

      saw.r2 = searchers.decrement() && queue.isEmpty();
    }
  }

  /** The opener counts its forks by plain stores, which a waiter on another thread reads. */
  @JCStressTest
  @State
  @Outcome(
      id = {"-1", "2"},
      expect = ACCEPTABLE,
      desc = "Not done yet, or done with both tasks")
  @Outcome(expect = FORBIDDEN, desc = "The group seemed done too early")
  public static class InlineTasksAgainstWaiter {
    private final SearcherCount searchers = new SearcherCount();
    private final WorkStealingQueue queue = new WorkStealingQueue(2, 2, 0);
    private volatile @Nullable ForkGroup published;
    private int finishedTasks;

    @Actor
    public void opener() {
      LoneContext context = new LoneContext(searchers, queue);
      ForkGroup group = ForkGroup.open(context);
      group.fork(
          () -> {
            published = group;
            group.fork(() -> ++finishedTasks);
            return ++finishedTasks;
          });
      for (StealableChore<?> chore = queue.pop(); chore != null; chore = queue.pop()) {
        chore.runOn(context);
      }
    }

    @Actor
    public void waiter(I_Result saw) {
      ForkGroup group = published;
      for (int spins = 0; group == null && spins < 200; spins++) {
        group = published;
      }
      saw.r1 = group != null && group.ledger().isDone() ? finishedTasks : -1;
    }
  }
}
