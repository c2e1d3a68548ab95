package program;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.Action;
import dev.baton.policy.SchedulerKind;
import dev.baton.spi.SchedulerProvider;
import dev.baton.testkit.ProviderContract;
import dev.baton.testkit.TestScheduler;
import dev.baton.usermode.VirtualThreads;
import org.junit.jupiter.api.Nested;

/** The published contract, on each of Baton's own providers. */
class ContractTest {
  @Nested
  class Threads extends ProviderContract {
    @Override
    protected SchedulerProvider provider() {
      return SchedulerProvider.builtIn(SchedulerKind.THREAD);
    }
  }

  @Nested
  class UserMode extends ProviderContract {
    @Override
    protected SchedulerProvider provider() {
      assumeTrue(VirtualThreads.obstacle().isEmpty());
      return SchedulerProvider.builtIn(SchedulerKind.USER_MODE);
    }
  }

  @Nested
  class Simulated extends ProviderContract {
    private TestScheduler current;

    @Override
    protected SchedulerProvider provider() {
      return current.provider();
    }

    @Override
    protected void run(Action test) {
      TestScheduler.explore(
          5,
          scheduler -> {
            current = scheduler;
            test.run();
          });
    }
  }
}
