package dev.baton.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SchedulerPolicyTest {
  private static SchedulerPolicy.Builder policy() {
    return SchedulerPolicy.builder();
  }

  private static void assertRefused(SchedulerPolicy.Builder builder, String message) {
    assertThatThrownBy(builder::build)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void namesTheKeyTheValueAndWhatIsAllowed() {
    assertRefused(policy().name(" "), "name is \" \"; allowed: text");
    assertRefused(policy().minConcurrency(-1), "minConcurrency is -1; allowed: 0 to 32767, or ALL");
    assertRefused(policy().maxConcurrency(0), "maxConcurrency is 0; allowed: 1 to");
    assertRefused(policy().weight(0), "weight is 0; allowed: 1 to");
    assertRefused(policy().oversubscriptionFactor(0), "oversubscriptionFactor is 0; allowed: 1 to");
    assertRefused(policy().localContextCacheSize(-1), "localContextCacheSize is -1; allowed: 0 to");
    assertRefused(policy().contextStackSize(512), "contextStackSize is 512; allowed: 262144 to");
    assertRefused(policy().contextPriority(11), "contextPriority is 11; allowed: 1 to 10");
    assertRefused(policy().nodes(1, -2), "nodes is [-2, 1]; allowed: node numbers");
    assertRefused(policy().cpus(-1), "cpus is [-1]; allowed: CPU numbers");
    assertRefused(policy().maxContexts(0), "maxContexts is 0; allowed: 1 or more");
    assertRefused(policy().maxInFlight(0), "maxInFlight is 0; allowed: 1 or more");
    assertRefused(policy().maxQueued(0), "maxQueued is 0; allowed: 1 or more");
    assertRefused(policy().keepAlive(Duration.ofSeconds(-1)), "keepAlive is PT-1S; allowed: zero");
    assertRefused(policy().closeTimeout(Duration.ofSeconds(-1)), "closeTimeout is PT-1S; allowed");
  }

  @Test
  void refusesCombinations() {
    assertRefused(
        policy().minConcurrency(3).maxConcurrency(2),
        "minConcurrency is 3; allowed: at most maxConcurrency, which is 2");
    assertRefused(
        policy().minConcurrency(3).maxContexts(2),
        "minConcurrency is 3; allowed: at most maxContexts");
    assertRefused(
        policy().queueTimeout(Duration.ZERO),
        "queueTimeout is PT0S; allowed: a timeout only with maxQueued");
    assertRefused(
        SchedulerPolicy.serial().toBuilder().maxInFlight(2), "maxInFlight is 2; allowed: only 1");
  }

  @Test
  void isUntouchedByItsBuilders() {
    int[] nodes = {1, 0};
    SchedulerPolicy.Builder builder = policy().name("first").nodes(nodes);
    SchedulerPolicy policy = builder.build();
    nodes[0] = 7;
    builder.name("second");
    assertThat(policy.toBuilder().weight(9).build().name()).isEqualTo("first");
    assertThat(policy.name()).isEqualTo("first");
    assertThat(policy.weight()).isEqualTo(1);
    assertThat(policy.nodes()).containsExactly(0, 1);
  }
}
