package dev.baton.thread;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Scheduler;
import dev.baton.policy.Provider;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.providers.Providers;
import dev.baton.spi.SchedulerProvider;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

/** How a policy selects its provider. The test kit has the contract that each must keep. */
class ProviderTest {
  @Test
  void aSchedulerCanBePutOnAnotherResourceManager() {
    SchedulerProvider provider = Providers.on(Fixtures.machine(2, 3));
    try (Scheduler scheduler =
        Scheduler.create(SchedulerPolicy.builder().provider(provider).build())) {
      assertThat(scheduler.virtualProcessorCount()).isEqualTo(6);
      assertThat(scheduler.invoke(Scheduler::current)).isSameAs(scheduler);
    }
  }

  @Test
  void aProviderThatCannotWorkIsNamed() {
    Scheduler foreign =
        (Scheduler)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Scheduler.class},
                (proxy, method, arguments) -> null);
    assertThatThrownBy(() -> create((SchedulerProvider) policy -> foreign))
        .hasMessageContaining("use SchedulerProvider.of");
    assertThatThrownBy(() -> create(new Provider() {}))
        .hasMessageContaining("allowed: a dev.baton.spi.SchedulerProvider");
    assertThatThrownBy(() -> create(SchedulerProvider.of(policy -> null)))
        .hasMessageContaining("engine is null");
  }

  private static Scheduler create(Provider provider) {
    return Scheduler.create(SchedulerPolicy.builder().provider(provider).build());
  }
}
