package dev.baton.thread.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Where loops run, and how failures, cancellation and interrupts end them. */
@SuppressWarnings("StreamToIterable") // A one-shot iterable, on purpose.
class LoopScopeTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Test
  void aFailureEndsTheLoopAndItsNestedWaits() {
    IOException failure = new IOException();
    CountDownLatch waiting = new CountDownLatch(1);
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      assertThatThrownBy(
              () ->
                  Parallel.forLongRange(
                      0,
                      Long.MAX_VALUE,
                      index -> {
                        if (index == 0) {
                          waiting.countDown();
                          Parallel.forRange(0, 1, inner -> new Event().await());
                        }
                        waiting.await();
                        throw failure;
                      }))
          .isInstanceOf(CompletionException.class)
          .cause()
          .isSameAs(failure)
          .hasNoSuppressedExceptions();
    }
  }

  @Test
  void laterFailuresAreSuppressed() {
    CountDownLatch begun = new CountDownLatch(2);
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      assertThatThrownBy(
              () ->
                  Parallel.forRange(
                      0,
                      2,
                      index -> {
                        begun.countDown();
                        begun.await();
                        throw new ArithmeticException();
                      }))
          .isInstanceOf(ArithmeticException.class)
          .satisfies(first -> assertThat(first.getSuppressed()).hasSize(1));
    }
  }

  @Test
  void everyAlgorithmObeysCancellation() {
    List<Integer> list = Collections.nCopies(100, 1);
    List<Runnable> algorithms =
        List.of(
            () -> Parallel.forRange(0, 1, index -> {}),
            () -> Parallel.forSubranges(0, 9, (from, to) -> {}),
            () -> Parallel.forEach(Stream.generate(() -> 1)::iterator, element -> {}),
            () -> Parallel.map(list, element -> element),
            () -> Parallel.reduce(list, 0, Integer::sum),
            () -> Parallel.collect(list, Collectors.toSet()),
            () -> Parallel.scan(new int[9], Integer::sum),
            () -> Parallel.findFirst(list, element -> true),
            () -> Parallel.anyMatch(list, element -> false),
            () -> Parallel.sort(new int[9]),
            () -> Parallel.sort(new SplittableRandom(1).longs(9_000).toArray()),
            () -> Parallel.sort(list.toArray(Integer[]::new), Comparator.naturalOrder()),
            () -> Parallel.radixSort(list.toArray(Integer[]::new), element -> element));
    try (Scheduler.Attachment attached = fixtures.create(2).attach();
        TaskGroup group = TaskGroup.open()) {
      group.run(
          () -> {
            group.cancel();
            assertThat(algorithms)
                .allSatisfy(
                    algorithm ->
                        assertThatThrownBy(algorithm::run)
                            .isInstanceOf(CancellationException.class));
          });
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
  }

  @Test
  void cancellationEndsARunningLoop() {
    AtomicBoolean returned = new AtomicBoolean();
    try (Scheduler.Attachment attached = fixtures.create(2).attach();
        TaskGroup group = TaskGroup.open()) {
      group.run(
          () -> {
            Parallel.forLongRange(
                0,
                Long.MAX_VALUE,
                index -> {
                  if (index == 100_000) {
                    group.cancel();
                  }
                });
            returned.set(true);
          });
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
    assertThat(returned).isFalse();
  }

  @Test
  void anInterruptCancelsTheLoopAndIsKept() {
    Thread caller = Thread.currentThread();
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      assertThatThrownBy(
              () ->
                  Parallel.forLongRange(
                      0,
                      Long.MAX_VALUE,
                      index -> {
                        if (index == 100_000) {
                          caller.interrupt();
                        }
                      }))
          .isInstanceOf(CancellationException.class);
    }
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void shutdownNowEndsAnOutsideThreadsIterationWithoutLeavingItInterrupted() {
    Scheduler scheduler = fixtures.create(2);
    try (Scheduler.Attachment attached = scheduler.attach()) {
      assertThatThrownBy(
              () ->
                  Parallel.forRange(
                      0,
                      2,
                      index -> {
                        if (index == 0) {
                          new Event().await();
                        }
                        scheduler.shutdownNow();
                      }))
          .isInstanceOfAny(CancellationException.class, CompletionException.class);
      assertThat(Thread.interrupted()).isFalse();
      assertThatThrownBy(() -> Parallel.forRange(0, 2, index -> {}))
          .isInstanceOf(RejectedExecutionException.class);
    }
  }

  @Test
  @Tag("platform-contexts")
  void anOutsideThreadTakesPartAndGivesItsVirtualProcessorBack() {
    Scheduler scheduler = fixtures.createUnwatched(1);
    Scheduler other = fixtures.createUnwatched(1);
    for (Scheduler current : List.of(scheduler, scheduler, other, scheduler)) {
      Fixtures.eventually(() -> current.metrics().activeProcessors() == 0);
      Set<Object> seen = ConcurrentHashMap.newKeySet();
      try (Scheduler.Attachment attached = current.attach()) {
        Parallel.forRange(
            0, 1, index -> Collections.addAll(seen, Thread.currentThread(), Scheduler.current()));
      }
      assertThat(seen).containsExactlyInAnyOrder(Thread.currentThread(), current);
    }
    assertThat(scheduler.invoke(() -> 1)).isOne();
  }

  @Test
  @Tag("platform-contexts")
  void anOutsideThreadRunsActionsItself() {
    Set<Thread> seen = ConcurrentHashMap.newKeySet();
    try (Scheduler.Attachment attached = fixtures.createUnwatched(1).attach()) {
      Parallel.invoke(() -> seen.add(Thread.currentThread()));
    }
    assertThat(seen).containsExactly(Thread.currentThread());
  }

  @Test
  void manyOutsideThreadsShareFewVirtualProcessors() throws InterruptedException {
    Scheduler scheduler = fixtures.create(2);
    LongAdder total = new LongAdder();
    Runnable client =
        () -> {
          try (Scheduler.Attachment attached = scheduler.attach()) {
            for (int round = 0; round < 500; round++) {
              total.add(Parallel.reduceInt(0, round * 10, 0, index -> 1, Integer::sum));
            }
          }
        };
    List<Thread> clients = Stream.generate(() -> new Thread(client)).limit(6).toList();
    clients.forEach(Thread::start);
    for (Thread thread : clients) {
      thread.join();
    }
    assertThat(total.sum()).isEqualTo(6 * 10 * (500 * 499 / 2));
  }

  @Test
  void anInnerLoopUnderALockRunsNoOuterIteration() {
    StampedLock lock = new StampedLock();
    AtomicInteger inner = new AtomicInteger();
    Loops.run(
        fixtures.create(3),
        () ->
            Parallel.forRange(
                0,
                50,
                outer -> {
                  long stamp = lock.writeLock();
                  try {
                    Parallel.forRange(0, 2_000, index -> inner.incrementAndGet());
                  } finally {
                    lock.unlockWrite(stamp);
                  }
                }));
    assertThat(inner).hasValue(100_000);
  }

  @Test
  void everyIterationSeesTheCallersPropagatedState() {
    ThreadLocal<String> user = new ThreadLocal<>();
    Propagator<String> propagator =
        new Propagator<>() {
          @Override
          public String capture() {
            return user.get();
          }

          @Override
          public void install(String state) {
            user.set(state);
          }
        };
    CountDownLatch arrivals = new CountDownLatch(6);
    String[] seen = new String[6];
    user.set("caller");
    try (Scheduler.Attachment attached =
        fixtures.create(2, SchedulerPolicy.builder().propagator(propagator)).attach()) {
      Parallel.forRange(
          0,
          seen.length,
          Partitioner.concurrently(seen.length),
          index -> {
            seen[index] = user.get();
            arrivals.countDown();
            arrivals.await();
          });
    }
    assertThat(seen).containsOnly("caller");
  }

  @Test
  void endlessNestingOverflowsTheStackAndCostsNoVirtualProcessor() {
    Scheduler scheduler = fixtures.create(2, SchedulerPolicy.builder().contextStackSize(256 << 10));
    for (int padding = 0; padding < 30; padding++) {
      int frames = padding;
      assertThatThrownBy(() -> Loops.run(scheduler, () -> nestForever(frames)))
          .isInstanceOf(StackOverflowError.class);
    }
    Fixtures.eventually(() -> scheduler.metrics().activeProcessors() == 0);
  }

  private static void nestForever(int padding) {
    if (padding > 0) {
      nestForever(padding - 1);
    }
    Parallel.forRange(0, 1, index -> nestForever(0));
  }

  @Test
  void aFinishedLoopKeepsNothingReachable() {
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      WeakReference<int[]> data = fillNewArray();
      Fixtures.awaitCollection(data);
      assertThat(data.get()).isNull();
    }
  }

  private static WeakReference<int[]> fillNewArray() {
    int[] data = new int[1_000_000];
    Parallel.forRange(0, data.length, index -> data[index] = index);
    return new WeakReference<>(data);
  }
}
