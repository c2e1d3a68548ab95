package dev.baton.usermode;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Combinable;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The parallel algorithms on contexts that unmount, and change carriers, inside an iteration. */
@EnabledForJreRange(min = JRE.JAVA_21)
class LoopsTest extends OnUserMode {

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void everyAlgorithmGivesTheSerialResultWhoeverCalls(int processors) throws Exception {
    Scheduler scheduler = create(processors);
    try (Scheduler.Attachment attached = scheduler.attach()) {
      checkAlgorithms(100);
      checkAlgorithms(5_000);
    }
    scheduler.submit(() -> checkAlgorithms(20_000)).get();
    runOn(VirtualThreads.factory(scheduler), () -> checkAlgorithms(7_000));
  }

  private static void checkAlgorithms(int size) {
    long[] numbers = new SplittableRandom(size).longs(size).toArray();
    List<Long> list = Arrays.stream(numbers).boxed().toList();
    long sum = Arrays.stream(numbers).sum();

    LongAdder seen = new LongAdder();
    Parallel.forEach(new LinkedHashSet<>(list), number -> seen.add(restless(number)));
    assertThat(seen.sum()).isEqualTo(sum);
    assertThat(Parallel.map(list, LoopsTest::restless)).isEqualTo(list);
    assertThat(Parallel.reduceLong(0, size, 0, index -> restless(numbers[index]), Long::sum))
        .isEqualTo(sum);
    List<String> words = list.stream().map(String::valueOf).toList();
    assertThat(Parallel.collect(words, joining())).isEqualTo(String.join("", words));
    assertThat(Parallel.findFirst(list, number -> restless(number) % 1_000 == 1))
        .isEqualTo(list.stream().filter(number -> number % 1_000 == 1).findFirst());

    long[] totals = numbers.clone();
    Parallel.scan(totals, (total, number) -> total + restless(number));
    long[] expected = numbers.clone();
    Arrays.parallelPrefix(expected, Long::sum);
    assertThat(totals).isEqualTo(expected);

    List<Long> sorted = list.stream().sorted(comparingLong(number -> number >> 56)).toList();
    List<Long> merged = new ArrayList<>(list);
    Parallel.sort(merged, comparingLong(number -> restless(number) >> 56));
    assertThat(merged).isEqualTo(sorted);
    List<Long> distributed = new ArrayList<>(list);
    Parallel.radixSort(distributed, number -> restless(number) >> 56);
    assertThat(distributed).isEqualTo(sorted);
  }

  /** Returns its argument, and now and then unmounts first, with or without telling Baton. */
  private static long restless(long number) {
    if ((number & 0x3FF) == 0) {
      Context.yieldNow();
    } else if ((number & 0xFFF) == 1) {
      LockSupport.parkNanos(20_000);
    }
    return number;
  }

  @Test
  void moreIterationsMayMeetThanTheSchedulerHasThreads() {
    int count = 200;
    CountDownLatch arrivals = new CountDownLatch(count);
    Scheduler scheduler = create(2);
    AtomicIntegerArray runs = new AtomicIntegerArray(count);
    try (Scheduler.Attachment attached = scheduler.attach()) {
      Parallel.forRange(
          0,
          count,
          Partitioner.concurrently(count),
          index -> {
            arrivals.countDown();
            arrivals.await();
            runs.incrementAndGet(index);
          });
    }
    assertThat(IntStream.range(0, count).map(runs::get)).containsOnly(1);
  }

  @Test
  void aCombinablesValueFollowsItsContextFromCarrierToCarrier() {
    Combinable<int[]> counts = new Combinable<>(() -> new int[1]);
    try (Scheduler.Attachment attached = create(3).attach()) {
      Parallel.forRange(
          0,
          2_000,
          index -> {
            int[] count = counts.local();
            int before = count[0];
            LockSupport.parkNanos(10_000);
            assertThat(counts.local()).isSameAs(count);
            count[0] = before + 1;
          });
    }
    assertThat(counts.combine((one, other) -> new int[] {one[0] + other[0]}))
        .containsExactly(2_000);
  }

  @Test
  void aFailureEndsEveryWaitingIterationBeforeItIsRethrown() {
    int count = 1_000;
    AtomicInteger inside = new AtomicInteger();
    try (Scheduler.Attachment attached = create(2).attach()) {
      assertThatThrownBy(
              () ->
                  Parallel.forRange(
                      0,
                      count,
                      Partitioner.concurrently(count),
                      index -> {
                        try {
                          if (inside.incrementAndGet() == count) {
                            throw new ArithmeticException();
                          }
                          new Event().await();
                        } finally {
                          inside.decrementAndGet();
                        }
                      }))
          .isInstanceOf(ArithmeticException.class)
          .hasNoSuppressedExceptions();
    }
    assertThat(inside).hasValue(0);
  }

  @Test
  void oneOfTheJdksOwnVirtualThreadsMayBeAGuest() throws Exception {
    ThreadFactory factory =
        (ThreadFactory)
            Class.forName("java.lang.Thread$Builder")
                .getMethod("factory")
                .invoke(Thread.class.getMethod("ofVirtual").invoke(null));
    try (Scheduler threads =
        Scheduler.create(SchedulerPolicy.builder().maxConcurrency(1).build())) {
      runOn(
          factory,
          () -> {
            try (Scheduler.Attachment attached = threads.attach()) {
              CountDownLatch arrivals = new CountDownLatch(5);
              Parallel.forRange(
                  0,
                  5,
                  Partitioner.concurrently(5),
                  index -> {
                    arrivals.countDown();
                    arrivals.await();
                  });
              checkAlgorithms(5_000);
            }
          });
    }
  }

  private static void runOn(ThreadFactory factory, Runnable body) throws Exception {
    FutureTask<Boolean> task = new FutureTask<>(body, true);
    factory.newThread(task).start();
    task.get();
  }
}
