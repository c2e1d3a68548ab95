package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.computeFor;
import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Gauge;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code submit}, {@code invokeAll}, {@code invokeAny} and their futures. */
class FutureTest extends EveryShape {
  private final CountDownLatch never = new CountDownLatch(1);
  private final Gauge stuck = new Gauge();
  private final Callable<String> endless =
      () -> {
        stuck.during(never::await);
        return "endless";
      };

  private static Callable<String> failing(String message) {
    return () -> {
      throw new IOException(message);
    };
  }

  private void insideAndOutside(Action check) throws Exception {
    onWorker(check);
    check.run();
  }

  @Test
  void futuresReportResultsAndFailures() throws Exception {
    insideAndOutside(
        () -> {
          assertThat(scheduler.submit(() -> {}).get()).isNull();
          assertThat(scheduler.submit(() -> {}, "given").get(1, DAYS)).isEqualTo("given");
          Future<String> failed = scheduler.submit(failing("broken"));
          assertThatThrownBy(failed::get)
              .isInstanceOf(ExecutionException.class)
              .hasRootCauseMessage("broken");
          assertThat(failed.cancel(true)).isFalse();
          assertThat(failed.isDone() && !failed.isCancelled()).isTrue();
        });
  }

  @Test
  void timedGetNeverRunsTheTask() throws Exception {
    insideAndOutside(
        () -> {
          Future<String> future = scheduler.submit(endless);
          assertThatThrownBy(() -> future.get(2, MILLISECONDS))
              .isInstanceOf(TimeoutException.class);
          assertThat(future.cancel(true)).isTrue();
          assertThatThrownBy(future::get).isInstanceOf(CancellationException.class);
        });
    eventually(() -> stuck.now() == 0);
  }

  @Test
  void badArgumentsStartNothing() {
    assertThatThrownBy(() -> scheduler.submit((Runnable) null))
        .isInstanceOf(NullPointerException.class);
    assertThatThrownBy(() -> scheduler.invokeAll(Arrays.asList(endless, null)))
        .isInstanceOf(NullPointerException.class);
    assertThatThrownBy(() -> scheduler.invokeAny(Arrays.asList(endless, null)))
        .isInstanceOf(NullPointerException.class);
    assertThatThrownBy(() -> scheduler.invokeAny(List.<Callable<String>>of()))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(scheduler.metrics().contexts()).isZero();
  }

  @Test
  void recursionThroughFuturesWorksUnderAnyLimit() throws Exception {
    Scheduler single = create(SchedulerPolicy.fixedPool(1).toBuilder());
    assertThat(scheduler.submit(() -> fibonacci(12)).get()).isEqualTo(144);
    assertThat(single.submit(() -> fibonacci(12)).get()).isEqualTo(144);
  }

  @Test
  void longTaskDoesNotPileUpTheResultsThatItWaitedFor() throws Exception {
    Scheduler oneCore = fixtures.createUnwatched(1, protocol);
    AtomicInteger bystanders = new AtomicInteger();
    Action loop =
        () -> {
          oneCore.execute(bystanders::incrementAndGet);
          List<WeakReference<?>> first = submitTwoAndGet(oneCore);
          for (int round = 0; round < 20_000; round++) {
            submitTwoAndGet(oneCore);
          }
          System.gc();
          assertThat(first).allMatch(result -> result.refersTo(null));
        };
    start(oneCore, loop).get();
    oneCore.close();
    assertThat(bystanders).hasValue(1);
  }

  /** The newer can be taken back from the run-next slot; the older leaves its entry behind. */
  private static List<WeakReference<?>> submitTwoAndGet(Scheduler scheduler) throws Exception {
    Future<Object> older = scheduler.submit(Object::new);
    Future<Object> newer = scheduler.submit(Object::new);
    return List.of(new WeakReference<>(newer.get()), new WeakReference<>(older.get()));
  }

  private static int fibonacci(int n) throws Exception {
    if (n < 2) {
      return n;
    }
    Future<Integer> first = Scheduler.current().submit(() -> fibonacci(n - 1));
    return fibonacci(n - 2) + first.get();
  }

  @Test
  void cancelWithoutInterruptLetsARunningTaskFinish() {
    Event go = new Event();
    Sleeper task =
        new Sleeper(
            () -> {
              go.await();
              Cancellation.check();
            });
    Future<?> future = start(task);
    task.asleep();
    assertThat(future.cancel(false)).isTrue();
    go.set();
    assertThat(task.ending()).isNull();
    assertThat(future.isCancelled()).isTrue();
  }

  @Test
  void cancelInterruptsTheTaskAndReachesItsChecksLocksAndChildren() {
    Lock held = Locks.newLock();
    assertThat(held.tryLock()).isTrue();
    assertThat(endingWhenCancelled(never::await)).isInstanceOf(InterruptedException.class);
    assertThat(endingWhenCancelled(Context::block)).isInstanceOf(InterruptedException.class);
    assertThat(endingWhenCancelled(held::lock)).isInstanceOf(CancellationException.class);
    Callable<Integer> loop =
        () -> {
          while (true) {
            Cancellation.check();
          }
        };
    assertThat(endingWhenCancelled(() -> Parallel.join(loop, loop, Integer::sum)))
        .isInstanceOf(CancellationException.class);
  }

  private Throwable endingWhenCancelled(Action body) {
    AtomicBoolean started = new AtomicBoolean();
    Sleeper task =
        new Sleeper(
            () -> {
              started.set(true);
              body.run();
            });
    Future<?> future = start(task);
    eventually(started::get);
    future.cancel(true);
    return task.ending();
  }

  @Test
  void interruptNeverReachesTheNextTask() throws Exception {
    for (int round = 0; round < 500; round++) {
      Future<?> victim = start(() -> computeFor(10_000));
      Future<Boolean> next =
          scheduler.submit(
              () -> {
                computeFor(10_000);
                return Thread.interrupted() || Cancellation.isRequested();
              });
      computeFor(round * 100L);
      victim.cancel(true);
      assertThat(next.get()).isFalse();
    }
  }

  @Test
  void cancellingAWaiterEndsItsWaitAndSparesTheTask() {
    Scheduler single = create(SchedulerPolicy.fixedPool(1).toBuilder());
    Event go = new Event();
    Sleeper inner = new Sleeper(go::await);
    Sleeper outer = new Sleeper(() -> start(single, inner).get());
    Future<?> outerFuture = start(single, outer);
    inner.asleep();
    outerFuture.cancel(true);
    assertThat(outer.ending()).isInstanceOf(InterruptedException.class);
    go.set();
    assertThat(inner.ending()).isNull();
  }

  @Test
  void noWaitRunsATaskOnTheWaitersThread() throws Exception {
    Callable<Thread> where = Thread::currentThread;
    for (Scheduler each : List.of(scheduler, create(SchedulerPolicy.fixedPool(1).toBuilder()))) {
      Action waiter =
          () -> {
            List<Thread> threads = new ArrayList<>();
            threads.add(each.submit(where).get());
            threads.add(each.schedule(where, 1, MILLISECONDS).get());
            threads.add(each.invokeAny(List.of(where, where)));
            for (Future<Thread> future : each.invokeAll(List.of(where, where, where))) {
              threads.add(future.get());
            }
            threads.add(Context.blocking(() -> each.submit(where).get()));
            assertThat(threads).hasSize(7).doesNotContain(Thread.currentThread());
          };
      start(each, waiter).get();
    }
  }

  @Test
  void aSlotThatWasLentIsNotLostOrDoubledWhenTheWaiterLeaves() throws Exception {
    Scheduler single = create(SchedulerPolicy.fixedPool(1).toBuilder());
    Event go = new Event();
    Sleeper inner = new Sleeper(() -> stuck.during(go::await));
    Sleeper outer = new Sleeper(() -> start(single, inner).get());
    Future<?> outerFuture = start(single, outer);
    inner.asleep();
    List<Future<Boolean>> later =
        Stream.generate(() -> single.submit(stuck.task(Context::yieldNow))).limit(5).toList();
    outer.interrupt();
    outerFuture.get();
    assertThat(single.metrics().heldTasks()).isEqualTo(5);
    go.set();
    awaitAll(later);
    assertThat(stuck.peak()).isEqualTo(1);
  }

  @Test
  void recursionThroughFuturesGoesDepthFirst() throws Exception {
    Scheduler oneCore = fixtures.createUnwatched(1);
    assertThat(oneCore.submit(() -> gaugedFibonacci(16)).get()).isEqualTo(987);
    assertThat(stuck.peak()).isLessThan(200);
  }

  private int gaugedFibonacci(int n) throws Exception {
    int[] sum = {n};
    if (n >= 2) {
      stuck.during(
          () -> {
            Future<Integer> first = Scheduler.current().submit(() -> gaugedFibonacci(n - 1));
            Future<Integer> second = Scheduler.current().submit(() -> gaugedFibonacci(n - 2));
            sum[0] = first.get() + second.get();
          });
    }
    return sum[0];
  }

  @Test
  void withNoThreadToBeHadTheWaiterRunsTheTaskAndKeepsItsOwnInterruptBack() {
    Scheduler cramped = create(SchedulerPolicy.builder().maxContexts(1));
    Event go = new Event();
    Sleeper inner = new Sleeper(go::await);
    Sleeper outer =
        new Sleeper(
            () -> {
              start(cramped, inner).get();
              assertThat(Thread.interrupted()).as("delivered afterwards").isTrue();
            });
    Future<?> outerFuture = start(cramped, outer);
    inner.asleep();
    outerFuture.cancel(true);
    go.set();
    assertThat(inner.ending()).isNull();
    assertThat(outer.ending()).isNull();
  }

  @Test
  void cancellingATaskInALentSlotSparesTheWaiter() throws Exception {
    Scheduler single = create(SchedulerPolicy.fixedPool(1).toBuilder());
    CompletableFuture<Future<?>> inner = new CompletableFuture<>();
    Future<?> outer =
        start(
            single,
            () -> {
              inner.complete(start(single, () -> stuck.during(() -> computeUntil(() -> false))));
              assertThatThrownBy(inner.get()::get).isInstanceOf(CancellationException.class);
              assertThat(Thread.interrupted() || Cancellation.isRequested()).isFalse();
            });
    eventually(() -> stuck.now() == 1);
    inner.get().cancel(true);
    outer.get();
  }

  @Test
  void invokeAllReturnsSettledFuturesInOrder() throws Exception {
    insideAndOutside(
        () -> {
          List<Future<String>> futures =
              scheduler.invokeAll(List.of(() -> "a", failing("b"), () -> "c"));
          assertThat(futures).allMatch(Future::isDone);
          assertThat(futures.get(0).get() + futures.get(2).get()).isEqualTo("ac");
          assertThatThrownBy(futures.get(1)::get).hasRootCauseMessage("b");
          assertThat(scheduler.invokeAll(List.<Callable<String>>of())).isEmpty();
        });
  }

  @Test
  void timeoutsCancelWhatRemains() throws Exception {
    List<Callable<String>> tasks = List.of(endless, endless, endless);
    insideAndOutside(
        () -> {
          assertThat(scheduler.invokeAll(tasks, 5, MILLISECONDS))
              .hasSize(3)
              .allMatch(Future::isCancelled);
          assertThatThrownBy(() -> scheduler.invokeAny(tasks, 5, MILLISECONDS))
              .isInstanceOf(TimeoutException.class);
        });
    scheduler.close();
  }

  @Test
  void stoppingTheCallerOfInvokeAllStopsItsTasks() {
    Scheduler single = create(SchedulerPolicy.fixedPool(1).toBuilder());
    for (Scheduler each : List.of(scheduler, single)) {
      Sleeper caller = new Sleeper(() -> each.invokeAll(List.of(endless, endless)));
      Future<?> future = start(each, caller);
      eventually(() -> stuck.now() > 0);
      future.cancel(true);
      assertThat(caller.ending()).isInstanceOf(InterruptedException.class);
      each.close();
    }
  }

  @Test
  void invokeAnyReturnsASuccessAndCancelsTheRest() throws Exception {
    List<Callable<String>> tasks = List.of(endless, failing("x"), () -> "won");
    insideAndOutside(() -> assertThat(scheduler.invokeAny(tasks)).isEqualTo("won"));
    scheduler.close();
  }

  @Test
  void invokeAnyLosesNoFailure() throws Exception {
    List<Callable<String>> tasks = List.of(failing("first"), failing("second"));
    insideAndOutside(
        () ->
            assertThatThrownBy(() -> scheduler.invokeAny(tasks))
                .isInstanceOf(ExecutionException.class)
                .hasRootCauseMessage("first")
                .hasSuppressedException(new IOException("second")));
  }

  @Test
  void invokeAnyInTheOnlySlotLendsThatToItsTasks() throws Exception {
    Scheduler single = create(SchedulerPolicy.fixedPool(1).toBuilder());
    List<Callable<String>> tasks = List.of(failing("x"), () -> "won", endless);
    assertThat(single.submit(() -> single.invokeAny(tasks)).get()).isEqualTo("won");
  }

  @Test
  void invokeAnyIsNotStuckInALoserThatHasItsSlot() throws Exception {
    Scheduler pair = create(SchedulerPolicy.fixedPool(2).toBuilder());
    Event freeSlot = new Event();
    Sleeper.on(pair, freeSlot::await);
    Future<String> caller = pair.submit(() -> pair.invokeAny(List.of(endless, () -> "won")));
    eventually(() -> stuck.now() == 1);
    freeSlot.set();
    assertThat(caller.get()).isEqualTo("won");
  }
}
