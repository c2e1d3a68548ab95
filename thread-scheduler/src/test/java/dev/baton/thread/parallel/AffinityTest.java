package dev.baton.thread.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Location;
import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Unwatched;
import dev.baton.waiting.ExecutionContext;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AffinityTest {
  private static final int CPUS = 4;

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  /** Each pass is started on another node, so ranges taken in order of arrival would move. */
  @Test
  void eachRangeReturnsToItsVirtualProcessorWhereverThePassStarts() {
    Scheduler scheduler =
        fixtures.create(new Unwatched(2, CPUS / 2), SchedulerPolicy.builder().maxConcurrency(CPUS));
    Partitioner affinity = Partitioner.affinity();
    int[] homes = pass(scheduler, 0, affinity);
    assertThat(homes).doesNotHaveDuplicates();
    for (int pass = 1; pass < 8; pass++) {
      assertThat(pass(scheduler, pass % 2, affinity)).isEqualTo(homes);
    }
  }

  private static int[] pass(Scheduler scheduler, int node, Partitioner affinity) {
    int[] cpus = new int[CPUS];
    Arrays.fill(cpus, -1);
    CountDownLatch arrivals = new CountDownLatch(CPUS);
    CompletableFuture.runAsync(
            () ->
                Parallel.forRange(
                    0,
                    CPUS,
                    affinity,
                    range -> {
                      cpus[range] = ExecutionContext.current().cpu();
                      arrivals.countDown();
                      Fixtures.computeUntil(() -> arrivals.getCount() == 0);
                    }),
            scheduler.createGroup("pass", Location.node(node)))
        .join();
    return cpus;
  }
}
