package program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.testkit.ScheduleFailure;
import dev.baton.testkit.ScheduleTest;
import dev.baton.testkit.TestScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class ExtensionTest {
  @Disabled("Run by the tests around it")
  static class Subject {
    private final List<Scheduler> seen = new ArrayList<>();

    @BeforeEach
    void before() {
      seen.add(Scheduler.current());
    }

    @ScheduleTest(seeds = 5)
    void passes() {
      assertThat(seen).containsExactly(Scheduler.current());
      assertThat(Scheduler.current().policy().name()).isEqualTo("test");
    }

    @ScheduleTest(seeds = 1_000)
    void fails(TestScheduler scheduler) throws Exception {
      PlantedBug.CHECK_THEN_ACT.run(scheduler, /* mended= */ false);
    }

    @ScheduleTest(replay = 41)
    void leaks(TestScheduler scheduler) {
      Future<?> unused = scheduler.submit(() -> new Event().await(Duration.ofDays(1)));
    }
  }

  private static TestExecutionSummary run(String method) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectMethod(Subject.class.getName() + "#" + method))
                .configurationParameter("junit.jupiter.conditions.deactivate", "*DisabledCondition")
                .build(),
            listener);
    return listener.getSummary();
  }

  @Test
  void eachSeedHasItsOwnInstanceAndSetUp() {
    TestExecutionSummary summary = run("passes");
    assertThat(summary.getFailures()).isEmpty();
    assertThat(summary.getTestsSucceededCount()).isEqualTo(5);
  }

  @Test
  void itStopsAtTheFirstFailureAndSaysHowToReplayThat() {
    long seed =
        catchThrowableOfType(
                ScheduleFailure.class,
                () ->
                    TestScheduler.explore(
                        1_000,
                        scheduler -> PlantedBug.CHECK_THEN_ACT.run(scheduler, /* mended= */ false)))
            .seed();
    TestExecutionSummary summary = run("fails(dev.baton.testkit.TestScheduler)");
    assertThat(summary.getTestsStartedCount()).isEqualTo(seed + 1);
    assertThat(summary.getFailures().get(0).getException())
        .hasMessageContaining("@ScheduleTest(replay = " + seed + ")")
        .hasMessageContaining("PlantedBug.java:");
  }

  @Test
  void aReplayRunsThatSeedAloneAndChecksForLeftovers() {
    TestExecutionSummary summary = run("leaks(dev.baton.testkit.TestScheduler)");
    assertThat(summary.getTestsStartedCount()).isEqualTo(1);
    assertThat(summary.getFailures().get(0).getException())
        .hasMessageContaining("left tasks running")
        .hasMessageContaining("Seed 41");
  }
}
