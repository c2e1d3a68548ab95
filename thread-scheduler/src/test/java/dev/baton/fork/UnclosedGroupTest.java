package dev.baton.fork;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.thread.Fixtures;
import dev.baton.waiting.ExecutionContext;
import java.time.Duration;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups whose close overflowed the stack. */
class UnclosedGroupTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void areClosedByTheWaitThatRanTheirOpener(boolean withLedger) {
    boolean closed =
        fixtures
            .create(1)
            .invoke(
                () -> {
                  try (TaskGroup outer = TaskGroup.open()) {
                    if (withLedger) {
                      outer.cancelAfter(Duration.ofHours(1));
                    }
                    Task<ForkGroup> inner = outer.fork(UnclosedGroupTest::openAndFailToClose);
                    outer.await();
                    return inner.result().isClosed();
                  }
                });
    assertThat(closed).isTrue();
  }

  /** Leaves what {@link ForkGroup#close} does when it has no room. */
  private static ForkGroup openAndFailToClose() {
    ExecutionContext context = ExecutionContext.current();
    ForkGroup group = ForkGroup.open(context);
    context.unclosed = new Object[] {group, null};
    return group;
  }
}
