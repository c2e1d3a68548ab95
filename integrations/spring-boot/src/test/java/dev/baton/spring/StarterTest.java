package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Without a web server. The service in the examples has one, and .ci/install runs it. */
class StarterTest {
  @EnableAsync
  @EnableScheduling
  @ImportAutoConfiguration({
    BatonAutoConfiguration.class,
    LifecycleAutoConfiguration.class,
    TaskExecutionAutoConfiguration.class,
    TaskSchedulingAutoConfiguration.class
  })
  static class Application {
    @Bean
    Work work() {
      return new Work();
    }
  }

  static class Work {
    @Async
    CompletableFuture<String> usual() {
      return CompletableFuture.completedFuture(
          Thread.currentThread().getName() + " " + MDC.get("request"));
    }

    @Async("reports")
    CompletableFuture<String> report() {
      return usual();
    }

    @Async
    CompletableFuture<Boolean> isInterrupted(CountDownLatch begun) {
      begun.countDown();
      try {
        new CountDownLatch(1).await();
        return CompletableFuture.completedFuture(false);
      } catch (InterruptedException stop) {
        return CompletableFuture.completedFuture(true);
      }
    }
  }

  record Reporter(@Qualifier("reports") Scheduler scheduler) {}

  static class OwnExecutor {
    @Bean
    TaskExecutor taskExecutor() {
      return task -> new Thread(task, "own").start();
    }
  }

  private static SpringApplicationBuilder application(String... settings) {
    return new SpringApplicationBuilder(Application.class)
        .web(WebApplicationType.NONE)
        .registerShutdownHook(false)
        .properties("spring.main.banner-mode=off", "logging.level.root=off")
        .properties(settings);
  }

  private static SchedulerPolicy policyOf(String name) {
    return Scheduler.all().stream()
        .map(Scheduler::policy)
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  @Test
  void runsEachKindOfWorkOnItsSchedulerWithTheLoggingContext() throws Exception {
    try (ConfigurableApplicationContext context =
            application(
                    "baton.schedulers.reports=",
                    "baton.schedulers.async.weight=3",
                    "baton.schedulers.async.nodes[0]=0",
                    "baton.schedulers.async.nodes[1]=0",
                    "spring.task.execution.pool.coreSize=5")
                .sources(Reporter.class)
                .run();
        MDC.MDCCloseable unused = MDC.putCloseable("request", "17")) {
      assertThat(context.getBean(Work.class).usual().get()).matches("async-worker-\\d+ 17");
      assertThat(context.getBean(Work.class).report().get()).matches("reports-worker-\\d+ 17");
      assertThat(context.getBean(Reporter.class).scheduler().policy().name()).isEqualTo("reports");
      assertThat(policyOf("async").weight()).isEqualTo(3);
      assertThat(policyOf("async").maxInFlight()).isEqualTo(5);
      assertThat(policyOf("async").nodes()).containsExactly(0);

      context.stop();
      context.start();
      CompletableFuture<String> ranOn = new CompletableFuture<>();
      Future<?> timer =
          context
              .getBean(TaskScheduler.class)
              .schedule(() -> ranOn.complete(Thread.currentThread().getName()), Instant.now());
      timer.get();
      assertThat(ranOn.get()).startsWith("scheduled-worker-");
    }
    assertThat(Scheduler.all()).isEmpty();
  }

  @Test
  void aCloseDoesNotWaitForNextWeeksTimer() {
    Future<?> timer;
    try (ConfigurableApplicationContext context =
        application("spring.lifecycle.timeout-per-shutdown-phase=1h").run()) {
      timer =
          context
              .getBean(TaskScheduler.class)
              .schedule(() -> {}, Instant.now().plus(Duration.ofDays(7)));
    }
    assertThat(timer).isCancelled();
  }

  @Test
  void aTaskThatOutlastsSpringsTimeoutIsInterrupted() throws Exception {
    Future<Boolean> interrupted;
    Scheduler[] schedulers;
    try (ConfigurableApplicationContext context =
        application("spring.lifecycle.timeout-per-shutdown-phase=20ms").run()) {
      CountDownLatch begun = new CountDownLatch(1);
      interrupted = context.getBean(Work.class).isInterrupted(begun);
      begun.await();
      schedulers = Scheduler.all().toArray(Scheduler[]::new);
    }
    assertThat(interrupted.get()).isTrue();
    Stream.of(schedulers).forEach(Scheduler::close);
  }

  @Test
  void leavesAloneWhatTheApplicationKeepsForItself() throws Exception {
    try (ConfigurableApplicationContext context = application("baton.async=none").run()) {
      assertThat(context.getBean(Work.class).usual().get()).startsWith("task-");
    }
    try (ConfigurableApplicationContext context =
        application("baton.scheduled=none").sources(OwnExecutor.class).run()) {
      assertThat(context.getBean(Work.class).usual().get()).startsWith("own");
      assertThat(Scheduler.all()).isEmpty();
    }
  }

  @Test
  void refusesToStartWithAnUnknownKey() {
    assertThatThrownBy(() -> application("baton.schedulers.web.wieght=2").run())
        .hasMessageContaining("baton.schedulers.web: there is no key \"wieght\"");
  }
}
