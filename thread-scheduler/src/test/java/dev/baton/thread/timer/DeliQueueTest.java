package dev.baton.thread.timer;

import static dev.baton.thread.Fixtures.awaitCollection;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.internal.Spin;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeliQueueTest {
  private static final Executor NEW_THREAD = body -> new Thread(body).start();

  private final Semaphore wakeUps = new Semaphore(0);
  private final DeliQueue<Entry> queue = new DeliQueue<>(1, 8, wakeUps::release);

  @ParameterizedTest
  @ValueSource(ints = {3, 40, 2_000})
  void behavesLikeASortedList(int spread) {
    Random random = new Random(spread);
    List<Entry> model = new ArrayList<>();
    long now = 0;
    for (int round = 0; round < 400; round++) {
      for (int count = random.nextInt(spread); count > 0; count--) {
        boolean immediate = random.nextInt(4) == 0;
        Entry entry = new Entry(immediate ? now : now + random.nextInt(spread));
        assertThat(immediate ? queue.offerImmediate(entry) : queue.offer(entry)).isTrue();
        model.add(entry);
      }
      for (int count = random.nextInt(model.size() + 1); count > 0; count--) {
        assertThat(queue.cancel(model.remove(random.nextInt(model.size())))).isTrue();
      }
      assertThat(walk()).hasSameSizeAs(model);
      model.sort(comparingLong(entry -> entry.deadline));
      now += random.nextInt(spread / 3 + 1);
      queue.collect(now);
      while (!model.isEmpty() && model.get(0).deadline <= now) {
        assertThat(queue.poll()).isSameAs(model.remove(0));
      }
      assertThat(queue.poll()).isNull();
      assertThat(queue.plan())
          .isGreaterThan(now)
          .isLessThanOrEqualTo(model.isEmpty() ? DeliQueue.NEVER : model.get(0).deadline);
    }
  }

  @Test
  void aBurstKeepsItsOrderWhileEntriesComeAndGo() {
    Random random = new Random(1);
    List<Entry> model = new ArrayList<>();
    for (int count = 0; count < 3000; count++) {
      model.add(new Entry(random.nextInt(200)));
      queue.offer(model.get(count));
    }
    queue.collect(100);
    for (int step = 0; !model.isEmpty(); step++) {
      model.sort(comparingLong(entry -> entry.deadline));
      if (model.get(0).deadline > 100) {
        queue.collect(200);
      }
      assertThat(queue.poll()).isSameAs(model.remove(0));
      if (step < 500) {
        queue.cancel(model.remove(random.nextInt(model.size())));
        model.add(new Entry(random.nextInt(200)));
        queue.offer(model.get(model.size() - 1));
      }
    }
    assertThat(queue.poll()).isNull();
    assertThat(walk()).isEmpty();
  }

  @Test
  void comparesTheExtremesWithoutOverflow() {
    assertThat(DeadlineHeap.before(0, 0, DeliQueue.NEVER, 1)).isOne();
    assertThat(DeadlineHeap.before(DeliQueue.NEVER, 0, 0, 1)).isZero();
    assertThat(DeadlineHeap.before(5, 0, 5, Long.MAX_VALUE)).isOne();
    assertThat(DeadlineHeap.before(5, 7, 5, 7)).isZero();
  }

  @Test
  void wakesTheConsumerOnlyForAnEarlierEntry() {
    queue.offer(new Entry(100));
    assertThat(wakeUps.drainPermits()).isOne();
    sleep();
    queue.offer(new Entry(100));
    queue.offer(new Entry(200));
    assertThat(wakeUps.drainPermits()).isZero();
    queue.offer(new Entry(99));
    queue.offer(new Entry(98));
    assertThat(wakeUps.drainPermits()).isOne();
  }

  @Test
  void wakesTheConsumerForAPileOfNewOrCancelledEntries() {
    queue.offer(new Entry(1));
    wakeUps.drainPermits();
    sleep();
    List<Entry> entries = new ArrayList<>();
    for (int count = 1; count <= 8; count++) {
      entries.add(new Entry(100));
      queue.offer(entries.get(count - 1));
      assertThat(wakeUps.drainPermits()).isEqualTo(count / 8);
    }
    sleep();
    for (int count = 1; count <= 8; count++) {
      queue.cancel(entries.get(count - 1));
      assertThat(wakeUps.drainPermits()).isEqualTo(count / 8);
    }
  }

  @Test
  void aRunOfCancelledTimeoutsWakesTheConsumerOnce() {
    for (int deadline = 100; deadline < 200; deadline++) {
      Entry timeout = new Entry(deadline);
      queue.offer(timeout);
      queue.cancel(timeout);
      sleep();
    }
    assertThat(wakeUps.drainPermits()).isOne();
  }

  @Test
  void anEarlierEntryKeepsTheConsumerFromFallingAsleep() {
    queue.offer(new Entry(100));
    queue.collect(0);
    assertThat(queue.plan()).isEqualTo(100);
    queue.offer(new Entry(50));
    assertThat(queue.trySleep()).isFalse();
  }

  @Test
  void forgetsACancelledEntryAtTheNextCollection() {
    queue.offer(new Entry(100));
    WeakReference<Entry> cancelled = offerAndCancel();
    queue.collect(0);
    awaitCollection(cancelled);
    assertThat(walk()).hasSize(1);
  }

  private WeakReference<Entry> offerAndCancel() {
    Entry entry = new Entry(200);
    queue.offer(entry);
    queue.collect(0);
    queue.cancel(entry);
    return new WeakReference<>(entry);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void everyAcceptedEntryIsPolledOrCancelledDespiteAQuit(int stripes) throws Exception {
    for (int round = 0; round < 30; round++) {
      DeliQueue<Entry> raced = new DeliQueue<>(stripes, 4, wakeUps::release);
      AtomicInteger owed = new AtomicInteger();
      CompletableFuture<?> producers =
          CompletableFuture.allOf(
              CompletableFuture.runAsync(() -> produce(raced, owed), NEW_THREAD),
              CompletableFuture.runAsync(() -> produce(raced, owed), NEW_THREAD));
      int polled = 0;
      while (!raced.isDrained()) {
        wakeUps.acquire();
        do {
          raced.collect(1);
          while (raced.poll() != null) {
            if (++polled == 500) {
              raced.quit();
            }
          }
        } while (!raced.isDrained() && (raced.plan() <= 1 || !raced.trySleep()));
      }
      producers.get();
      assertThat(polled).isEqualTo(owed.get());
      wakeUps.drainPermits();
    }
  }

  private static void produce(DeliQueue<Entry> raced, AtomicInteger owed) {
    for (int count = 0; ; count++) {
      Entry entry = new Entry(1);
      if (!raced.offer(entry)) {
        return;
      }
      if (count % 3 != 0 || !raced.cancel(entry)) {
        owed.incrementAndGet();
      }
      if (count % 64 == 0) {
        Spin.yieldToSystem();
      }
    }
  }

  private void sleep() {
    queue.claim();
    queue.collect(0);
    queue.plan();
    assertThat(queue.trySleep()).isTrue();
  }

  private List<Entry> walk() {
    List<Entry> seen = new ArrayList<>();
    queue.anyMatch(entry -> !seen.add(entry));
    return seen;
  }
}
