package dev.baton.groups.fifo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.policy.ChoreQueueKind;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the scheduler needs of every kind of chore queue. */
@ParameterizedClass
@EnumSource(ChoreQueueKind.class)
class ChoreQueueContractTest {
  private record Numbered(int producer, int number) implements Runnable {
    @Override
    public void run() {}
  }

  private final ChoreQueue queue;

  ChoreQueueContractTest(ChoreQueueKind kind) {
    queue = ChoreQueue.create(kind);
  }

  @Test
  void startsEmpty() {
    assertThat(queue.isEmpty()).isTrue();
    assertThat(queue.size()).isZero();
    assertThat(queue.poll()).isNull();
    assertThat(queue.poll(new Runnable[4], 4)).isZero();
  }

  @Test
  void holdsTheSameChoreManyTimes() {
    Runnable chore = new Numbered(0, 0);
    for (int i = 0; i < 100; i++) {
      queue.offer(chore);
    }
    for (int i = 0; i < 100; i++) {
      assertThat(queue.poll()).isSameAs(chore);
    }
    assertThat(queue.poll()).isNull();
  }

  @Test
  void agreesWithAnArrayDequeAsItFillsAndDrains() {
    Random random = new Random(7);
    ArrayDeque<Runnable> model = new ArrayDeque<>();
    for (int step = 0; step < 20_000; step++) {
      boolean filling = step / 2_500 % 2 == 0;
      if (random.nextInt(100) < (filling ? 95 : 30)) {
        Runnable chore = new Numbered(0, step);
        queue.offer(chore);
        model.add(chore);
      } else if (random.nextBoolean()) {
        assertThat(queue.poll()).isSameAs(model.poll());
      } else {
        Runnable[] batch = new Runnable[16];
        int most = 1 + random.nextInt(batch.length);
        int count = queue.poll(batch, most);
        assertThat(count)
            .isBetween(Math.min(1, model.size()), Math.min(most, (model.size() + 1) / 2));
        for (int i = 0; i < batch.length; i++) {
          assertThat(batch[i]).isSameAs(i < count ? model.poll() : null);
        }
      }
      assertThat(queue.isEmpty()).isEqualTo(model.isEmpty());
      assertThat(queue.size()).isEqualTo(model.size());
    }
  }

  @Test
  void keepsNoTakenChoreReachable() {
    List<WeakReference<Runnable>> chores = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      chores.add(offerWeakly(i));
    }
    queue.poll();
    while (queue.poll(new Runnable[8], 8) > 0) {
      queue.poll();
    }
    try {
      System.gc();
      assertThat(chores).allMatch(chore -> chore.refersTo(null));
    } finally {
      Reference.reachabilityFence(queue);
    }
  }

  private WeakReference<Runnable> offerWeakly(int number) {
    Runnable chore = new Numbered(0, number);
    queue.offer(chore);
    return new WeakReference<>(chore);
  }

  @Test
  void anOfferThatOverflowsTheStackAppendsNothing() throws InterruptedException {
    Runnable chore = new Numbered(0, 0);
    queue.offer(chore);
    int[] accepted = {1};
    Runnable dives =
        () -> {
          for (int dive = 0; dive < 20; dive++) {
            offerAtEveryDepth(chore, accepted);
          }
        };
    Thread diver = new Thread(null, dives, "diver", 1);
    diver.start();
    diver.join();
    int found = 0;
    while (queue.poll() != null) {
      found++;
    }
    assertThat(found).isGreaterThan(20).isEqualTo(accepted[0]);
  }

  @SuppressWarnings("InfiniteRecursion") // Ended by the overflow.
  private void offerAtEveryDepth(Runnable chore, int[] accepted) {
    try {
      offerAtEveryDepth(chore, accepted);
    } catch (StackOverflowError expected) {
      // The callers above have a little more room each.
    }
    queue.offer(chore);
    accepted[0]++;
  }

  @Test
  void racingThreadsTakeEachChoreOnceAndInItsProducersOrder() throws Exception {
    int producers = 3;
    int each = 30_000;
    AtomicIntegerArray takes = new AtomicIntegerArray(producers * each);
    AtomicInteger producing = new AtomicInteger(producers);
    List<Callable<Void>> threads = new ArrayList<>();
    for (int i = 0; i < producers; i++) {
      int producer = i;
      threads.add(
          () -> {
            for (int number = 0; number < each; number++) {
              queue.offer(new Numbered(producer, number));
            }
            producing.decrementAndGet();
            return null;
          });
      threads.add(
          () -> {
            int[] latest = new int[producers];
            Arrays.fill(latest, -1);
            Runnable[] batch = new Runnable[1 + 20 * producer];
            while (producing.get() > 0 || !queue.isEmpty()) {
              int count = queue.poll(batch, batch.length);
              for (int j = 0; j < count; j++) {
                Numbered chore = (Numbered) batch[j];
                assertThat(chore.number()).isGreaterThan(latest[chore.producer()]);
                latest[chore.producer()] = chore.number();
                takes.incrementAndGet(chore.producer() * each + chore.number());
              }
            }
            return null;
          });
    }
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      for (Future<Void> thread : pool.invokeAll(threads)) {
        thread.get();
      }
    } finally {
      pool.shutdown();
    }
    for (int i = 0; i < takes.length(); i++) {
      assertThat(takes.get(i)).isOne();
    }
  }
}
