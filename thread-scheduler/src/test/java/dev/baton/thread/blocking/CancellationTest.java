package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.CancellationToken;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Gauge;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

class CancellationTest extends EveryShape {
  private final CancellationSource source = new CancellationSource();
  private final Event never = new Event();

  private static void nested(int depth, Action innermost) throws Exception {
    if (depth == 0) {
      innermost.run();
      return;
    }
    try (TaskGroup group = TaskGroup.open()) {
      group.run(() -> nested(depth - 1, innermost));
      group.await();
    }
  }

  private static void checkForEver() {
    while (true) {
      Cancellation.check();
    }
  }

  @Test
  void wakesEveryKindOfWaitAtAnyDepth() {
    Lock held = Locks.newLock();
    assertThat(held.tryLock()).isTrue();
    Sleeper running = new Sleeper(never::await);
    Future<?> unfinished = start(running);
    running.asleep();
    Callable<Boolean> endless = () -> never.await(NEVER);
    List<Action> waits =
        List.of(
            never::await,
            () -> Event.awaitAny(never, new Event()),
            () -> Event.awaitAll(NEVER, never),
            Context::block,
            () -> Context.sleep(NEVER),
            () -> Context.blocking(() -> never.await()),
            () -> Cancellation.interruptibly(() -> Thread.sleep(NEVER.toMillis())),
            held::lock,
            unfinished::get,
            () -> scheduler.invokeAll(List.of(endless, endless)),
            () -> scheduler.invokeAny(List.of(endless, endless)),
            () -> Cancellation.under(CancellationToken.none(), () -> never.await()));
    List<Sleeper> sleepers = waits.stream().map(Sleeper::new).toList();
    try (TaskGroup group = openGroup()) {
      for (int index = 0; index < sleepers.size(); index++) {
        int depth = index % 4;
        Sleeper sleeper = sleepers.get(index);
        group.run(() -> nested(depth, sleeper));
      }
      sleepers.forEach(Sleeper::asleep);
      group.cancel();
      assertThatThrownBy(group::await).isInstanceOf(CancellationException.class);
    }
    assertThat(sleepers)
        .allSatisfy(each -> assertThat(each.ending()).isInstanceOf(CancellationException.class));
    assertThat(running.hasEnded()).isFalse();
  }

  @Test
  void racesWithAWaitThatIsJustBeginning() {
    for (int round = 0; round < 200; round++) {
      AtomicBoolean started = new AtomicBoolean();
      try (TaskGroup group = openGroup()) {
        group.run(
            () -> {
              started.set(true);
              nested(2, never::await);
            });
        while (!started.get()) {
          Context.yieldNow();
        }
        group.cancel();
        assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
      }
    }
  }

  @Test
  void failureWakesItsSleepingSiblings() {
    try (TaskGroup group = openGroup()) {
      Sleeper sibling = new Sleeper(never::await);
      group.run(sibling);
      sibling.asleep();
      group.run(() -> Integer.parseInt("x"));
      assertThatThrownBy(group::await).isInstanceOf(NumberFormatException.class);
    }
  }

  @Test
  void deadlineStopsTheBodyAndItsChildrenAndSparesTheNextTask() throws Exception {
    Gauge running = new Gauge();
    try (TaskGroup group = openGroup()) {
      group.run(() -> running.during(() -> nested(2, () -> Context.sleep(NEVER))));
      group.run(
          () ->
              running.during(
                  () -> Cancellation.interruptibly(new CompletableFuture<String>()::get)));
      group.run(() -> running.during(CancellationTest::checkForEver));
      group.cancelAfter(Duration.ofMillis(20));
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
      assertThat(running.now()).isZero();

      Task<Boolean> next = group.fork(() -> Cancellation.isRequested() || Thread.interrupted());
      group.await();
      assertThat(next.result()).isFalse();
    }
  }

  @Test
  void tokenCancelsAGroupForGood() throws Exception {
    onWorker(
        () -> {
          try (TaskGroup group = TaskGroup.open(source.token())) {
            group.run(() -> nested(2, never::await));
            source.cancelAfter(BRIEF);
            assertThatThrownBy(group::await).isInstanceOf(CancellationException.class);
            Task<String> late = group.fork(() -> "ran");
            assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
            assertThatThrownBy(late::result).isInstanceOf(CancellationException.class);
          }
          assertThat(Cancellation.isRequested()).isFalse();
        });
  }

  @Test
  void tokenReachesOutsideThreadsAndOtherSchedulers() {
    Scheduler other = create(SchedulerPolicy.builder());
    Sleeper far = new Sleeper(never::await);
    Callable<Integer> there =
        () -> {
          far.run();
          return 1;
        };
    Sleeper plain = Sleeper.outside(() -> Cancellation.under(source.token(), () -> never.await()));
    Sleeper invoking =
        Sleeper.outside(
            () ->
                Cancellation.under(
                    source.token(), () -> scheduler.invoke(() -> other.invoke(there))));
    far.asleep();
    source.cancel();
    assertThat(List.of(plain, invoking, far))
        .allSatisfy(each -> assertThat(each.ending()).isInstanceOf(CancellationException.class));
  }

  @Test
  void shieldedCleanUpRunsToItsEnd() {
    Sleeper task =
        new Sleeper(
            () -> {
              assertThatThrownBy(never::await).isInstanceOf(CancellationException.class);
              Cancellation.shielded(
                  () -> {
                    nested(2, () -> Context.sleep(BRIEF));
                    Cancellation.check();
                  });
              assertThat(Cancellation.isRequested()).isTrue();
            });
    try (TaskGroup group = openGroup()) {
      group.run(task);
      task.asleep();
      group.cancel();
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
    assertThat(task.ending()).isNull();
  }

  @Test
  void aCancelledTasksForksAreDroppedAtOnceAndItsAwaitSaysSo() {
    AtomicBoolean checked = new AtomicBoolean();
    try (TaskGroup outer = openGroup()) {
      outer.run(
          () -> {
            outer.cancel();
            try (TaskGroup inner = TaskGroup.open()) {
              Task<Integer> task = inner.fork(() -> 1);
              assertThatThrownBy(task::result).isInstanceOf(CancellationException.class);
              assertThat(inner.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
            }
            TaskGroup unawaited = TaskGroup.open();
            unawaited.run(() -> {});
            assertThatThrownBy(unawaited::close).hasMessageContaining("without await");
            checked.set(true);
          });
      assertThat(outer.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
    assertThat(checked).isTrue();
  }

  @Test
  void interruptInAwaitCancelsTheGroupAndKeepsTheFlag() {
    for (boolean onWorker : List.of(true, false)) {
      Sleeper child = new Sleeper(never::await);
      Event awaiting = new Event();
      Action parent =
          () -> {
            try (TaskGroup group = openGroup()) {
              group.run(child);
              child.asleep();
              awaiting.set();
              assertThatThrownBy(group::await).isInstanceOf(CancellationException.class);
              assertThat(Thread.interrupted()).isTrue();
            }
          };
      Sleeper waiter = onWorker ? Sleeper.on(scheduler, parent) : Sleeper.outside(parent);
      eventually(awaiting::isSet);
      waiter.asleep().interrupt();
      assertThat(waiter.ending()).isNull();
      assertThat(child.ending()).isInstanceOf(CancellationException.class);
    }
  }

  @Test
  void interruptJustBeforeTheWaiterSleepsIsNotLost() throws Exception {
    Event begun = new Event();
    Action parent =
        () -> {
          Thread waiter = Thread.currentThread();
          try (TaskGroup group = TaskGroup.open()) {
            group.run(
                () -> {
                  begun.set();
                  never.await();
                });
            begun.await();
            group.run(waiter::interrupt); // With one core, the waiter runs this and then sleeps.
            assertThatThrownBy(group::await).isInstanceOf(CancellationException.class);
            assertThat(Thread.interrupted()).isTrue();
          }
        };
    start(fixtures.create(1, protocol), parent).get();
  }

  @Test
  void interruptThatIsAnsweredAfterTheRoundHasEndedSparesTheNext() {
    Scheduler oneCore = fixtures.createUnwatched(1, protocol);
    Event finish = new Event();
    CountDownLatch coreTaken = new CountDownLatch(1);
    AtomicBoolean roundEnded = new AtomicBoolean();
    try (TaskGroup group = openGroup()) {
      group.run(finish::await);
      Sleeper waiter = Sleeper.on(oneCore, group::awaitStatus);
      oneCore.execute(
          () -> {
            coreTaken.countDown();
            computeUntil(roundEnded::get);
          });
      eventually(() -> coreTaken.getCount() == 0);
      waiter.interrupt();
      eventually(() -> oneCore.metrics().runnableContexts() == 1);
      finish.set();
      group.await();
      roundEnded.set(true);
      assertThat(waiter.ending()).isNull();
      assertThat(group.isCancelled()).isFalse();
    }
  }

  @Test
  void interruptThatHitsAChildOnTheWaitersStackDoesTheSame() {
    Scheduler oneCore = fixtures.create(1, protocol);
    Callable<Boolean> endless = () -> never.await(NEVER);
    List<Action> parents =
        List.of(
            () -> nested(3, never::await),
            () -> oneCore.invoke(endless),
            () -> Parallel.forRange(0, 1, index -> never.await()));
    for (Action parent : parents) {
      Sleeper waiter =
          Sleeper.on(
              oneCore,
              () -> {
                assertThatThrownBy(parent::run).isInstanceOf(CancellationException.class);
                assertThat(Thread.interrupted()).isTrue();
              });
      waiter.interrupt();
      assertThat(waiter.ending()).isNull();
    }
  }

  @Test
  void interruptOfAnInterruptibleSectionNeverOutlivesIt() {
    for (int round = 0; round < 30; round++) {
      CountDownLatch entered = new CountDownLatch(1);
      Sleeper task =
          new Sleeper(
              () -> {
                Cancellation.interruptibly(entered::countDown);
                computeUntil(Cancellation::isRequested);
                assertThat(Thread.interrupted()).isFalse();
              });
      try (TaskGroup group = openGroup()) {
        group.run(task);
        while (entered.getCount() > 0) {
          Context.yieldNow();
        }
        group.cancel();
        assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
      }
      assertThat(task.ending()).isNull();
    }
  }

  @Test
  void stopsATreeThatWouldNeverEnd() {
    AtomicInteger leaves = new AtomicInteger();
    try (TaskGroup group = openGroup()) {
      group.fork(() -> tree(60, leaves));
      eventually(() -> leaves.get() > 1_000);
      group.cancel();
      assertThatThrownBy(group::await).isInstanceOf(CancellationException.class);
    }
  }

  private static int tree(int depth, AtomicInteger leaves) {
    return depth == 0
        ? leaves.incrementAndGet()
        : Parallel.join(() -> tree(depth - 1, leaves), () -> tree(depth - 1, leaves), Math::max);
  }

  @Test
  void aTaskThatObeysACancellationStillPassesOnWhatItsChildThrew() {
    RuntimeException thrown = new IllegalArgumentException("of the grandchild");
    Event failing = new Event();
    try (Scheduler.Attachment unused = scheduler.attach();
        TaskGroup outer = TaskGroup.open()) {
      outer.run(
          () -> {
            try (TaskGroup inner = TaskGroup.open()) {
              inner.run(
                  () -> {
                    failing.set();
                    throw thrown;
                  });
              failing.await();
              outer.cancel();
              Cancellation.check();
            }
          });
      assertThatThrownBy(outer::await).isSameAs(thrown);
    }
  }
}
