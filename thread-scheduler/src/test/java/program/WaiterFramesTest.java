package program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Action;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.thread.Fixtures;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WaiterFramesTest {
  private static final String SEAM = "<awaited on another thread>";

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private static void fail() {
    throw new IllegalStateException("planned");
  }

  private static int awaitStolen(Action task) throws InterruptedException {
    try (TaskGroup group = TaskGroup.open()) {
      CountDownLatch stolen = new CountDownLatch(1);
      group.run(
          () -> {
            stolen.countDown();
            task.run();
          });
      stolen.await();
      group.await();
    }
    return 0;
  }

  private static int awaitInline() {
    try (TaskGroup group = TaskGroup.open()) {
      group.run(WaiterFramesTest::fail);
      group.await();
    }
    return 0;
  }

  private static List<String> methodsIn(Throwable failure) {
    return Stream.of(failure.getStackTrace()).map(StackTraceElement::getMethodName).toList();
  }

  @Test
  void theTraceGoesOnThroughEachWaiter() {
    Scheduler scheduler = fixtures.create(2);
    Throwable failure =
        catchThrowable(() -> scheduler.invoke(() -> awaitStolen(WaiterFramesTest::fail)));

    assertThat(failure).hasMessage("planned").hasNoCause().hasNoSuppressedExceptions();
    assertThat(methodsIn(failure))
        .startsWith("fail")
        .containsSubsequence(SEAM, "awaitStolen", SEAM, "theTraceGoesOnThroughEachWaiter");
  }

  @Test
  void aTaskThatItsWaiterRanHasThoseFramesOnce() {
    Scheduler scheduler = fixtures.createUnwatched(1);
    Throwable failure = scheduler.invoke(() -> catchThrowable(WaiterFramesTest::awaitInline));

    assertThat(methodsIn(failure)).containsOnlyOnce("awaitInline").doesNotContain(SEAM);
  }

  @Test
  void anExceptionThatIsThrownAgainAndAgainStopsGrowing() {
    Scheduler scheduler = fixtures.create(1);
    RuntimeException shared = new IllegalStateException();
    for (int round = 0; round < 100; round++) {
      assertThat(
              catchThrowable(
                  () ->
                      scheduler.invoke(
                          () -> {
                            throw shared;
                          })))
          .isSameAs(shared);
    }
    assertThat(shared.getStackTrace()).hasSizeLessThanOrEqualTo(1_024);
  }
}
