import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.SchedulerClient;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.VirtualProcessor;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * An executor of your own that joins Baton's core budget. Its threads come from an ordinary cached
 * pool, but each runs tasks only while it holds a virtual processor.
 */
public final class ForeignExecutor implements Executor, SchedulerClient, AutoCloseable {
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final SchedulerProxy proxy;

  ForeignExecutor(SchedulerPolicy policy) {
    proxy = ResourceManager.shared().register(policy, this);
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    proxy.request(SchedulerProxy.ANY_NODE);
  }

  @Override
  public void granted(VirtualProcessor processor) {
    threads.execute(() -> work(processor));
  }

  @Override
  public void recalled(VirtualProcessor processor) {
    // Workers read the flag between tasks.
  }

  private void work(VirtualProcessor processor) {
    try {
      Runnable task;
      while (!processor.isRecalled() && (task = tasks.poll()) != null) {
        askForMoreIfNeeded();
        task.run();
      }
    } finally {
      proxy.release(processor);
      askForMoreIfNeeded();
    }
  }

  private void askForMoreIfNeeded() {
    if (!tasks.isEmpty()) {
      proxy.request(SchedulerProxy.ANY_NODE);
    }
  }

  @Override
  public void close() {
    proxy.close();
    threads.shutdown();
  }

  public static void main(String[] args) throws InterruptedException {
    int cores = ResourceManager.shared().budget().count();
    int count = 2_000 * cores;
    CountDownLatch ownDone = new CountDownLatch(count);
    CountDownLatch batonDone = new CountDownLatch(count);
    try (ForeignExecutor own = new ForeignExecutor(SchedulerPolicy.builder().weight(3).build());
        Scheduler baton = Scheduler.create(SchedulerPolicy.defaults())) {
      for (int i = 0; i < count; i++) {
        own.execute(() -> compute(ownDone));
        baton.execute(() -> compute(batonDone));
      }
      if (!ownDone.await(60, TimeUnit.SECONDS)) {
        throw new AssertionError("the foreign executor did not finish");
      }
      long shared = count - batonDone.getCount();
      System.out.printf(
          "On %d cores, the executor of weight 3 ran %d tasks while the scheduler ran %d.%n",
          cores, count, shared);
      if (shared == 0 || shared == count) {
        throw new AssertionError("the cores were not shared by weight");
      }
    }
  }

  private static void compute(CountDownLatch done) {
    long end = System.nanoTime() + 200_000;
    while (System.nanoTime() - end < 0) {
      Thread.onSpinWait();
    }
    done.countDown();
  }
}
