package dev.baton.spring;

import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** One of Spring Boot's pools, which a scheduler replaces. */
enum Role {
  TOMCAT("baton.tomcat", "web"),
  ASYNC("baton.async", "async"),
  SCHEDULED("baton.scheduled", "scheduled");

  /** As a scheduler's name: leave the pool to Spring Boot. */
  private static final String NONE = "none";

  private final String property;
  private final String usualName;

  Role(String property, String usualName) {
    this.property = property;
    this.usualName = usualName;
  }

  /** A program that has chosen virtual threads keeps them, unless it names a scheduler. */
  String scheduler(Environment environment) {
    boolean virtual =
        environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false);
    return environment.getProperty(property, virtual ? NONE : usualName);
  }

  boolean isTaken(Environment environment) {
    return !scheduler(environment).equals(NONE);
  }

  /** The limits that Spring Boot's settings would have given its own pool. */
  SchedulerPolicy.Builder limits(Environment environment) {
    Binder settings = Binder.get(environment);
    return switch (this) {
      case TOMCAT ->
          SchedulerPolicy.builder().maxInFlight(number(settings, "server.tomcat.threads.max", 200));
      case ASYNC -> asyncLimits(settings);
      case SCHEDULED ->
          SchedulerPolicy.fixedPool(number(settings, "spring.task.scheduling.pool.size", 1))
              .toBuilder();
    };
  }

  /** That pool grows beyond its core size only if its queue has a limit. */
  private static SchedulerPolicy.Builder asyncLimits(Binder settings) {
    String pool = "spring.task.execution.pool.";
    int capacity = number(settings, pool + "queue-capacity", SchedulerPolicy.UNLIMITED);
    if (capacity == SchedulerPolicy.UNLIMITED) {
      return SchedulerPolicy.fixedPool(Math.max(1, number(settings, pool + "core-size", 8)))
          .toBuilder();
    }
    int size = number(settings, pool + "max-size", SchedulerPolicy.UNLIMITED);
    SchedulerPolicy.Builder limits = SchedulerPolicy.fixedPool(size).toBuilder();
    // With no limit on its size it never refuses a task, but starts another thread.
    return size == SchedulerPolicy.UNLIMITED
        ? limits
        : limits.maxQueued(Math.max(1, capacity)).queueTimeout(Duration.ZERO);
  }

  private static int number(Binder settings, String name, int otherwise) {
    return settings.bind(name, Integer.class).orElseGet(() -> otherwise);
  }
}
