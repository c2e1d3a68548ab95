package program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.baton.testkit.ScheduleFailure;
import dev.baton.testkit.TestScheduler;
import dev.baton.testkit.TestScheduler.Scenario;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PlantedBugTest {
  private static final int SEEDS = 1_000;

  @ParameterizedTest
  @EnumSource
  void isFoundAndReplays(PlantedBug bug) {
    Scenario program = scheduler -> bug.run(scheduler, /* mended= */ false);
    ScheduleFailure found =
        catchThrowableOfType(ScheduleFailure.class, () -> TestScheduler.explore(SEEDS, program));
    assertThat(found)
        .hasMessageContaining(bug.symptom)
        .hasMessageContaining("TestScheduler.replay(" + found.seed() + ", test)")
        .hasMessageContaining("(PlantedBug.java:");
    for (int replay = 0; replay < 100; replay++) {
      assertThatThrownBy(() -> TestScheduler.replay(found.seed(), program))
          .hasMessage(found.getMessage());
    }
  }

  @ParameterizedTest
  @EnumSource
  void hidesUnderSomeOrders(PlantedBug bug) {
    assertThat(
            LongStream.range(0, SEEDS)
                .anyMatch(
                    seed ->
                        catchThrowableOfType(
                                ScheduleFailure.class,
                                () ->
                                    TestScheduler.replay(
                                        seed, scheduler -> bug.run(scheduler, /* mended= */ false)))
                            == null))
        .isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void passesOnceMended(PlantedBug bug) {
    TestScheduler.explore(300, scheduler -> bug.run(scheduler, /* mended= */ true));
  }
}
