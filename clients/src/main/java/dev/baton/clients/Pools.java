package dev.baton.clients;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import org.springframework.boot.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/**
 * Replaces Spring Boot's three pools. On shutdown Spring lets the requests finish and then closes
 * each scheduler, which waits for its tasks.
 */
@Configuration(proxyBeanMethods = false)
@EnableAsync
@EnableScheduling
class Pools {
  /** As many requests at once as Tomcat's own pool allows, and most of the CPU time. */
  @Bean
  Scheduler web() {
    return Scheduler.create(
        SchedulerPolicy.builder().name("web").maxInFlight(200).weight(4).build());
  }

  @Bean
  TomcatProtocolHandlerCustomizer<?> serveOn(Scheduler web) {
    return handler -> handler.setExecutor(web);
  }

  /** Spring runs {@code @Async} methods on the bean of this name. */
  @Bean
  Scheduler taskExecutor() {
    return Scheduler.create(SchedulerPolicy.builder().name("async").build());
  }

  /** And {@code @Scheduled} methods on this one: one at a time, as its own pool does. */
  @Bean
  Scheduler taskScheduler() {
    return Scheduler.create(SchedulerPolicy.serial().toBuilder().name("scheduled").build());
  }
}
