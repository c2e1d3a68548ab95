package dev.baton.thread.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.Scheduler;
import dev.baton.thread.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The rest of a loop whose body blocks can be taken, and each iteration still runs once. */
class BlockedLoopTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private record Signal(Action await, Action give) {}

  enum Blocking {
    EVENT,
    DECLARED_LATCH,
    LATCH,
    PIPE,
    YIELDING;

    Signal signal() throws IOException {
      CountDownLatch latch = new CountDownLatch(1);
      return switch (this) {
        case EVENT -> {
          Event event = new Event();
          yield new Signal(event::await, event::set);
        }
        case DECLARED_LATCH ->
            new Signal(() -> Context.blocking(() -> latch.await()), latch::countDown);
        case LATCH -> new Signal(latch::await, latch::countDown);
        case PIPE -> {
          Pipe pipe = Pipe.open();
          yield new Signal(
              () -> {
                try (Pipe.SourceChannel source = pipe.source()) {
                  source.read(ByteBuffer.allocate(1));
                }
              },
              pipe.sink()::close);
        }
        case YIELDING ->
            new Signal(
                () -> {
                  while (latch.getCount() > 0) {
                    Context.yieldNow();
                  }
                },
                latch::countDown);
      };
    }
  }

  static List<Partitioner> partitioners() {
    return List.of(
        Partitioner.automatic(),
        Partitioner.staticRanges(),
        Partitioner.fixedChunks(1000),
        Partitioner.affinity());
  }

  static List<Arguments> cases() {
    List<Arguments> cases = new ArrayList<>();
    for (Blocking blocking : Blocking.values()) {
      cases.add(Arguments.of(blocking, 1));
      cases.add(Arguments.of(blocking, 2));
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void anIterationMayWaitForTheNextAfterManyCheapOnes(Blocking blocking, int processors)
      throws IOException {
    Scheduler scheduler = fixtures.create(processors);
    SplittableRandom random = new SplittableRandom(1);
    try (Scheduler.Attachment attached = scheduler.attach()) {
      for (Partitioner partitioner : partitioners()) {
        int[] runs = new int[200_000];
        int waiter = random.nextInt(50_000, runs.length - 1);
        Signal signal = blocking.signal();
        Parallel.forRange(
            0,
            runs.length,
            partitioner,
            index -> {
              if (index == waiter) {
                signal.await.run();
              } else if (index == waiter + 1) {
                signal.give.run();
              }
              runs[index]++;
            });
        assertThat(Loops.notOnce(runs)).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aLoopThatUsedToBeBriefMayBlock(Blocking blocking, int processors) throws IOException {
    Signal signal = blocking.signal();
    AtomicBoolean blocks = new AtomicBoolean();
    int[] runs = new int[20];
    int rounds = 2_000;
    try (Scheduler.Attachment attached = fixtures.create(processors).attach()) {
      for (int round = 1; round <= rounds; round++) {
        blocks.set(round == rounds);
        Parallel.forRange(
            0,
            runs.length,
            index -> {
              if (blocks.get() && (index == 7 || index == 8)) {
                (index == 7 ? signal.await : signal.give).run();
              }
              runs[index]++;
            });
      }
    }
    assertThat(runs).containsOnly(rounds);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void anInnerIterationMayWaitForTheNextOuterOne(Blocking blocking, int processors)
      throws IOException {
    Signal signal = blocking.signal();
    int[] runs = new int[3_000 * 4];
    Loops.run(
        fixtures.create(processors),
        () ->
            Parallel.forRange(
                0,
                3_000,
                outer ->
                    Parallel.forRange(
                        0,
                        4,
                        inner -> {
                          if (inner == 2 && (outer == 1_000 || outer == 1_001)) {
                            (outer == 1_000 ? signal.await : signal.give).run();
                          }
                          runs[4 * outer + inner]++;
                        })));
    assertThat(Loops.notOnce(runs)).isEmpty();
  }

  @Test
  void allIterationsMayMeetOnOneVirtualProcessor() {
    CountDownLatch arrivals = new CountDownLatch(40);
    Loops.run(
        fixtures.create(1),
        () ->
            Parallel.forRange(
                0,
                40,
                index -> {
                  arrivals.countDown();
                  arrivals.await();
                }));
    assertThat(arrivals.getCount()).isZero();
  }

  @Test
  void aSchedulerThatIsClosingStillFindsTheRest() {
    Scheduler scheduler = fixtures.create(1);
    CountDownLatch latch = new CountDownLatch(1);
    int[] runs = new int[50_000];
    scheduler.execute(
        () -> {
          scheduler.shutdown();
          Parallel.forRange(
              0,
              runs.length,
              index -> {
                if (index == 20_000) {
                  latch.await();
                } else if (index == 20_001) {
                  latch.countDown();
                }
                runs[index]++;
              });
        });
    Fixtures.eventually(scheduler::isTerminated);
    assertThat(Loops.notOnce(runs)).isEmpty();
  }

  /** The naps end at about the moment when the watcher takes the rest of the chunk. */
  @ParameterizedTest
  @MethodSource("partitioners")
  void aBodyThatWakesDuringTheHandBackRunsNothingTwice(Partitioner partitioner) {
    SplittableRandom random = new SplittableRandom(2);
    Scheduler scheduler = fixtures.create(2);
    for (int round = 0; round < 5; round++) {
      int[] runs = new int[1 << 20];
      long[] naps = random.longs(16, 1_000_000, 4_000_000).toArray();
      Loops.run(
          scheduler,
          () ->
              Parallel.forRange(
                  0,
                  runs.length,
                  partitioner,
                  index -> {
                    if ((index & 0xFFFF) == 0x8000) {
                      LockSupport.parkNanos(naps[index >> 16]);
                    }
                    runs[index]++;
                  }));
      assertThat(Loops.notOnce(runs)).isEmpty();
    }
  }
}
