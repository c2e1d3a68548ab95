import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.providers.Providers;
import dev.baton.resource.ResourceManager;
import dev.baton.spi.Engine;
import dev.baton.spi.SchedulerProvider;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * A whole scheduler. It starts the newest task first, which suits an overloaded service: the oldest
 * requests are those whose callers have most likely given up.
 */
public class OwnScheduler {
  static final class NewestFirst implements Engine {
    private final int parallelism;
    private final ExecutorService threads = Executors.newCachedThreadPool(NewestFirst::daemon);

    // Guarded by this. A context needs one of the slots to run.
    private final Deque<Runnable> chores = new ArrayDeque<>();
    private final Deque<Semaphore> resuming = new ArrayDeque<>();
    private final Deque<Semaphore> yielding = new ArrayDeque<>();
    private int freeSlots;

    NewestFirst(SchedulerPolicy policy) {
      parallelism = Math.min(policy.maxConcurrency(), Runtime.getRuntime().availableProcessors());
      freeSlots = parallelism;
    }

    @Override
    public synchronized void execute(Runnable chore) {
      chores.push(chore);
      fillSlots();
    }

    @Override
    public synchronized void withdraw(Runnable chore) {
      chores.removeFirstOccurrence(chore);
    }

    @Override
    public void suspend(Wait wait) {
      releaseSlot();
      if (!wait.isOver()) {
        LockSupport.park(wait);
      }
      awaitSlot(resuming, /* hasSlot= */ false);
    }

    @Override
    public void resume(Thread context) {
      LockSupport.unpark(context);
    }

    @Override
    public void yieldNow() {
      awaitSlot(yielding, /* hasSlot= */ true);
    }

    @Override
    public void beginBlocking() {
      releaseSlot();
    }

    @Override
    public void endBlocking() {
      awaitSlot(resuming, /* hasSlot= */ false);
    }

    @Override
    public int parallelism() {
      return parallelism;
    }

    @Override
    public synchronized void terminated() {
      threads.shutdown();
    }

    private void awaitSlot(Deque<Semaphore> line, boolean hasSlot) {
      Semaphore turn = new Semaphore(0);
      synchronized (this) {
        line.add(turn);
        freeSlots += hasSlot ? 1 : 0;
        fillSlots();
      }
      turn.acquireUninterruptibly();
    }

    private synchronized void releaseSlot() {
      freeSlots++;
      fillSlots();
    }

    /**
     * The whole policy: contexts whose waits have ended, then new chores, then those that yield.
     */
    private void fillSlots() {
      for (; freeSlots > 0 && !threads.isShutdown(); freeSlots--) {
        if (!resuming.isEmpty()) {
          resuming.remove().release();
        } else if (!chores.isEmpty()) {
          start(chores.pop());
        } else if (!yielding.isEmpty()) {
          yielding.remove().release();
        } else {
          return;
        }
      }
    }

    private void start(Runnable chore) {
      threads.execute(
          () -> {
            try {
              chore.run();
            } finally {
              releaseSlot();
            }
          });
    }

    private static Thread daemon(Runnable body) {
      Thread thread = new Thread(null, body, "newest-first", 0, /* inheritThreadLocals= */ false);
      thread.setDaemon(true);
      return thread;
    }
  }

  public static void main(String[] args) {
    SchedulerProvider provider = SchedulerProvider.of(NewestFirst::new);
    SchedulerPolicy policy = SchedulerPolicy.builder().provider(provider).maxConcurrency(1).build();

    List<Integer> order = new CopyOnWriteArrayList<>();
    try (Scheduler scheduler = Scheduler.create(policy)) {
      System.out.println("sum: " + scheduler.invoke(OwnScheduler::sumAfterAWait));
      scheduler.invoke(
          () -> {
            List.of(1, 2, 3).forEach(request -> scheduler.execute(() -> order.add(request)));
            return null;
          });
    }
    System.out.println("order: " + order);

    ResourceManager own = ResourceManager.of(ResourceManager.shared().topology());
    SchedulerPolicy apart = SchedulerPolicy.builder().provider(Providers.on(own)).build();
    try (Scheduler scheduler = Scheduler.create(apart)) {
      System.out.println("sum: " + scheduler.invoke(OwnScheduler::sumAfterAWait));
    }
  }

  /** Uses a group, an event, a timer and a loop, none of which the engine knows about. */
  private static long sumAfterAWait() {
    Event ready = new Event();
    LongAdder sum = new LongAdder();
    try (TaskGroup group = TaskGroup.open()) {
      group.run(
          () -> {
            ready.await();
            Parallel.forRange(0, 1_000, sum::add);
          });
      group.run(
          () -> {
            Context.sleep(Duration.ofMillis(1));
            ready.set();
          });
      group.await();
    }
    return sum.sum();
  }
}
