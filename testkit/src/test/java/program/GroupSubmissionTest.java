package program;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.testkit.TestScheduler;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** A submission to a schedule group is a scheduling point, like any other. */
class GroupSubmissionTest {
  @Test
  void aCancellationCanComeBetweenATestForItAndASubmission() {
    TestScheduler.Scenario checkThenSubmit =
        scheduler -> {
          ScheduleGroup acme = scheduler.createGroup("acme");
          Parallel.invoke(
              acme::cancel,
              () -> {
                if (!acme.isCancelled()) {
                  acme.execute(() -> {});
                }
              });
        };
    assertThatThrownBy(() -> TestScheduler.explore(1_000, checkThenSubmit))
        .hasRootCauseInstanceOf(RejectedExecutionException.class);
  }
}
