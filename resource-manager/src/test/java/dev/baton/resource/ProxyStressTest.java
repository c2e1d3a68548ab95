package dev.baton.resource;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real threads race through proxies. */
class ProxyStressTest {
  private static final int ROUNDS = Integer.getInteger("baton.rounds", 5_000);

  private record Mailbox(BlockingQueue<VirtualProcessor> grants) implements SchedulerClient {
    Mailbox() {
      this(new LinkedBlockingQueue<>());
    }

    @Override
    public void granted(VirtualProcessor processor) {
      grants.add(processor);
    }

    @Override
    public void recalled(VirtualProcessor processor) {}
  }

  /**
   * The clock stands still, so no tick rescues a missed request and no overshoot excuses a grant.
   */
  @ParameterizedTest
  @CsvSource({"1,1,3,1", "2,1,4,1", "1,2,3,2"})
  void everyRequestIsAnsweredOnceByEventsAloneAndNoCpuIsHeldTwice(
      int nodes, int cpusPerNode, int schedulers, int factor) throws Exception {
    ResourceManager manager =
        new ResourceManager(Topology.uniform(nodes, cpusPerNode), null, false, () -> 0);
    AtomicIntegerArray holders = new AtomicIntegerArray(nodes * cpusPerNode);
    List<Callable<Void>> racers = new ArrayList<>();
    for (int i = 0; i < schedulers; i++) {
      Mailbox mailbox = new Mailbox();
      SchedulerProxy proxy =
          manager.register(
              SchedulerPolicy.builder().oversubscriptionFactor(factor).build(), mailbox);
      Random random = new Random(i);
      racers.add(
          () -> {
            for (int round = 0; round < ROUNDS; round++) {
              proxy.request(random.nextInt(nodes + 1) - 1);
              if (random.nextInt(4) > 0 || !proxy.withdraw()) {
                VirtualProcessor processor = mailbox.grants().poll(20, SECONDS);
                assertThat(processor).as("the answer to a request").isNotNull();
                use(proxy, processor, holders);
              }
            }
            assertThat(mailbox.grants()).isEmpty();
            return null;
          });
      if (factor == 1) {
        racers.add(
            () -> {
              for (int round = 0; round < ROUNDS; round++) {
                VirtualProcessor processor = proxy.tryAcquire();
                if (processor != null) {
                  use(proxy, processor, holders);
                }
              }
              return null;
            });
      }
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> racer : threads.invokeAll(racers)) {
        racer.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(manager.rebalancer().isAnyActive()).isFalse();
  }

  @Test
  void theMonitorGrantsOvershootThenSleepsAndEndsWithTheLastScheduler() throws Exception {
    List<Thread> before = monitors();
    ResourceManager manager = ResourceManager.of(Topology.uniform(1, 1));
    Mailbox hogging = new Mailbox();
    Mailbox waiting = new Mailbox();
    Thread monitor;
    try (SchedulerProxy hog = manager.register(SchedulerPolicy.defaults(), hogging);
        SchedulerProxy proxy = manager.register(SchedulerPolicy.defaults(), waiting)) {
      monitor = monitors().stream().filter(t -> !before.contains(t)).findFirst().orElseThrow();
      hog.request(SchedulerProxy.ANY_NODE);
      VirtualProcessor kept = hogging.grants().take();
      proxy.request(SchedulerProxy.ANY_NODE);
      proxy.release(waiting.grants().take());
      assertThat(kept.isRecalled()).isTrue();
      assertThat(proxy.overshoots()).isEqualTo(1);
      hog.release(kept);
      while (monitor.getState() != Thread.State.WAITING) {
        Thread.sleep(10);
      }
    }
    monitor.join();
  }

  private static List<Thread> monitors() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("baton-resource-manager"))
        .toList();
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding only varies the interleavings.
  private static void use(
      SchedulerProxy proxy, VirtualProcessor processor, AtomicIntegerArray holders) {
    int others = holders.getAndIncrement(processor.cpu());
    Thread.yield();
    holders.decrementAndGet(processor.cpu());
    proxy.release(processor);
    assertThat(others).isZero();
  }
}
