package dev.baton.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyPropertiesTest {
  private static Properties properties(String... lines) {
    Properties properties = new Properties();
    for (String line : lines) {
      String[] sides = line.split("=", 2);
      properties.setProperty(PolicyProperties.PREFIX + sides[0], sides[1]);
    }
    return properties;
  }

  private static SchedulerPolicy web(String... lines) {
    return PolicyProperties.read(properties(lines), "web");
  }

  @Test
  void readsEveryKeyInAnySpelling() {
    SchedulerPolicy read =
        web(
            "web.kind=user-mode",
            "web.minConcurrency=1",
            "web.max-concurrency=3",
            "web.WEIGHT= 4 ",
            "web.oversubscription_factor=2",
            "web.progress-feedback=FALSE",
            "web.nodes=1",
            "web.cpus=8, 0-2",
            "web.binding=none",
            "web.protocol=fair",
            "web.local-context-cache-size=5",
            "web.chore-queue=michael-scott",
            "web.context-stack-size=2MB",
            "web.context-priority=inherit",
            "web.max-contexts=9",
            "web.keep-alive=PT1M30S",
            "web.max-in-flight=7",
            "web.max-queued=6",
            "web.queue-timeout=0",
            "web.close-timeout=250ms");
    SchedulerPolicy built =
        SchedulerPolicy.builder()
            .name("web")
            .kind(SchedulerKind.USER_MODE)
            .minConcurrency(1)
            .maxConcurrency(3)
            .weight(4)
            .oversubscriptionFactor(2)
            .progressFeedback(false)
            .nodes(1)
            .cpus(0, 1, 2, 8)
            .binding(Binding.NONE)
            .protocol(SchedulingProtocol.FAIR)
            .localContextCacheSize(5)
            .choreQueue(ChoreQueueKind.MICHAEL_SCOTT)
            .contextStackSize(2 << 20)
            .contextPriority(SchedulerPolicy.INHERIT_PRIORITY)
            .maxContexts(9)
            .keepAlive(Duration.ofSeconds(90))
            .maxInFlight(7)
            .maxQueued(6)
            .queueTimeout(Duration.ZERO)
            .closeTimeout(Duration.ofMillis(250))
            .build();
    assertThat(read).usingRecursiveComparison().isEqualTo(built);
  }

  @Test
  void onlyKeysThatTakeCodeAreLeftOut() {
    assertThat(Arrays.asList(SchedulerPolicy.Builder.class.getMethods()))
        .filteredOn(method -> method.getReturnType() == SchedulerPolicy.Builder.class)
        .map(Method::getName)
        .filteredOn(
            name -> Arrays.stream(PolicyKey.values()).noneMatch(key -> name.equals(key.toString())))
        .containsOnly(
            "name", "provider", "searchAlgorithm", "propagator", "uncaughtExceptionHandler");
  }

  @Test
  void startsFromAPreset() {
    assertThat(web("web.preset=serial").isSerial()).isTrue();
    assertThat(web("web.preset=background").contextPriority()).isEqualTo(Thread.MIN_PRIORITY);
    assertThat(web("web.preset=fixed-pool", "web.max-in-flight=4"))
        .usingRecursiveComparison()
        .isEqualTo(SchedulerPolicy.fixedPool(4).toBuilder().name("web").build());
  }

  @Test
  void anOverrideKeepsTheRestAndThePreset() {
    SchedulerPolicy pool = SchedulerPolicy.fixedPool(4).toBuilder().name("a.b").weight(3).build();
    Properties outside = properties("a.b.max-in-flight=unlimited", "a.weight=9", "a.b.c.x=1");
    assertThat(PolicyProperties.schedulers(outside)).containsExactly("a", "a.b", "a.b.c");
    assertThat(PolicyProperties.override(pool, outside))
        .usingRecursiveComparison()
        .isEqualTo(pool.toBuilder().maxInFlight(SchedulerPolicy.UNLIMITED).build());
    assertThat(PolicyProperties.override(pool, properties("a.b.preset=fixedPool")).maxInFlight())
        .isEqualTo(4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PolicyProperties.override(pool, properties("a.b.preset=serial")))
        .withMessageContaining("only the preset that the program chose");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          web.wieght=2                 | web: there is no key "wieght"; the keys are preset, kind,
          web=2                        | web is not of the form baton.schedulers.NAME.KEY
          web.weight=heavy             | web: weight is "heavy"; allowed: a whole number
          web.weight=0                 | web: weight is 0; allowed: 1 to
          web.max-queued=              | web: maxQueued is ""; allowed: a whole number
          web.protocol=unfair          | web: protocol is "unfair"; allowed: CACHE_LOCAL, FAIR
          web.progress-feedback=yes    | web: progressFeedback is "yes"; allowed: true, false
          web.keep-alive=5             | web: keepAlive is "5"; allowed: a time
          web.keep-alive=999999999999999999d | web: keepAlive is "999999999999999999d"
          web.context-stack-size=17179869185gb | web: contextStackSize is "17179869185gb"
          web.cpus=3-1                 | web: cpus is "3-1"
          web.cpus=0-2000000000        | web: cpus is "0-2000000000"
          web.queue-timeout=1s         | web: queueTimeout is PT1S; allowed: a timeout only with
          web.preset=fixed-pool        | web: preset is "fixed-pool"; allowed: a fixed pool only with
          web.preset=cached            | web: preset is "cached"; allowed: defaults,
          """)
  void refusesByName(String line, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> web(line))
        .withMessageStartingWith(PolicyProperties.PREFIX + message);
  }

  @Test
  void twoSpellingsMustAgree() {
    assertThat(web("web.max-queued=1", "web.maxQueued=1").maxQueued()).isEqualTo(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> web("web.max-queued=1", "web.maxQueued=2"))
        .withMessageEndingWith("maxQueued is given as both 1 and 2");
  }
}
