package dev.baton.usermode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.internal.Spin;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Topology;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that is ready is left behind, whatever the contexts on its carrier do. */
@EnabledForJreRange(min = JRE.JAVA_21)
class ResumptionTest extends OnUserMode {
  /** Enough frames for half of the tests' 1 MB heap regions, even when they are compiled. */
  private static final int TOO_DEEP = 40_000;

  @Test
  void anIdleCarrierTakesAContextThatABusyOneWoke() throws Exception {
    Scheduler scheduler = create(2);
    CountDownLatch wake = new CountDownLatch(1);
    scheduler.execute(
        checked(
            () -> {
              wake.await();
              released.set(true);
            }));
    eventually(() -> scheduler.metrics().blockedContexts() == 1);
    scheduler
        .submit(
            () -> {
              wake.countDown();
              hog();
            })
        .get();
  }

  @Test
  void yieldersStarveNeitherANewTaskNorOneWokenFromOutside() throws Exception {
    Scheduler scheduler = create(1);
    for (int task = 0; task < 3; task++) {
      scheduler.execute(this::yieldUntilReleased);
    }
    scheduler
        .submit(
            checked(
                () -> {
                  Thread.sleep(5);
                  released.set(true);
                }))
        .get();
  }

  @Test
  void contextsThatWakeEachOtherDoNotStarveTheRunNextSlot() throws Exception {
    Scheduler scheduler = createUnwatched(SchedulerPolicy.builder());
    Semaphore ping = new Semaphore(0);
    Semaphore pong = new Semaphore(0);
    Future<?> partner =
        scheduler.submit(
            () -> {
              while (true) {
                ping.acquire();
                pong.release();
              }
            });
    int warmUp = 10; // So that the partner has started.
    Future<Integer> rounds =
        scheduler.submit(
            () -> {
              int round = 0;
              for (; !released.get(); round++) {
                if (round == warmUp) {
                  scheduler.execute(() -> released.set(true));
                }
                ping.release();
                pong.acquire();
              }
              return round;
            });
    assertThat(rounds.get() - warmUp).isLessThan(500);
    assertThat(partner.cancel(true)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStackTooDeepToUnmountWaitsWhileAnotherCarrierGoesOn(boolean yielding) throws Exception {
    Scheduler scheduler =
        create(Topology.uniform(1, 1), SchedulerPolicy.builder().contextStackSize(64 << 20));
    Event done = new Event();
    Action waiting =
        () -> {
          String mounted = Thread.currentThread().toString(); // Names the carrier too.
          scheduler.execute(
              () -> {
                assertThat(Thread.currentThread().toString()).doesNotEndWith(carrierIn(mounted));
                released.set(true);
                done.set();
              });
          if (yielding) {
            yieldUntilReleased();
          } else {
            done.await();
          }
          assertThat(Thread.currentThread().toString()).isEqualTo(mounted);
        };
    scheduler.submit(checked(() -> descend(TOO_DEEP, waiting))).get();
  }

  @Test
  void aSpinSurvivesAStackTooDeepToUnmount() throws Exception {
    Scheduler scheduler =
        create(Topology.uniform(1, 1), SchedulerPolicy.builder().contextStackSize(64 << 20));
    Action longSpin = () -> Spin.until(() -> false, 10_000);
    scheduler.submit(checked(() -> descend(TOO_DEEP, longSpin))).get();
  }

  @Test
  void aContextThatIsPinnedForGoodEndsInsteadOfBecomingASpare() throws Exception {
    Scheduler scheduler = create(Topology.uniform(1, 1), SchedulerPolicy.builder());
    // What a stack overflow between this call and its counterpart leaves behind.
    Method pin =
        Class.forName("java.lang.VirtualThread").getDeclaredMethod("disableSuspendAndPreempt");
    pin.setAccessible(true);
    Thread pinned =
        scheduler.invoke(
            () -> {
              pin.invoke(Thread.currentThread());
              return Thread.currentThread();
            });
    pinned.join();
  }

  private static String carrierIn(String mounted) {
    return mounted.substring(mounted.indexOf('@'));
  }

  private static void descend(int levels, Action bottom) throws Exception {
    if (levels == 0) {
      bottom.run();
    } else {
      descend(levels - 1, bottom);
    }
  }

  private void yieldUntilReleased() {
    while (!released.get()) {
      Context.yieldNow();
    }
  }
}
