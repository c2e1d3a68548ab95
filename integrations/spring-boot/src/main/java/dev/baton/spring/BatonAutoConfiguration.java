package dev.baton.spring;

import dev.baton.micrometer.BatonMetrics;
import dev.baton.policy.Propagator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.config.TaskManagementConfigUtils;

/**
 * Puts schedulers in the place of Spring Boot's pools. Like those, they give way to an executor or
 * a task scheduler that the application defines.
 */
@AutoConfiguration(
    before = {TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class})
@ConditionalOnBooleanProperty(name = "baton.enabled", matchIfMissing = true)
@Import(SchedulerBeans.class)
final class BatonAutoConfiguration {
  @Bean
  ApplicationSchedulers batonSchedulers(
      ConfigurableApplicationContext context, ObjectProvider<Propagator<?>> propagator) {
    return new ApplicationSchedulers(context, propagator.getIfAvailable(LoggingContext::new));
  }

  /** Actuator binds it. */
  @Bean
  @ConditionalOnMissingBean
  BatonMetrics batonMetrics() {
    return new BatonMetrics();
  }

  /** Spring Boot looks it up by the first name, and {@code @Async} by the second. */
  @Bean({TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME, "taskExecutor"})
  @Conditional(RunsAsync.class)
  @ConditionalOnMissingBean(
      value = Executor.class,
      name = {TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME, "taskExecutor"})
  AsyncTaskExecutor applicationTaskExecutor(
      ApplicationSchedulers schedulers, ObjectProvider<TaskDecorator> decorators) {
    TaskExecutorAdapter executor = new TaskExecutorAdapter(schedulers.get(Role.ASYNC));
    combine(decorators).ifPresent(executor::setTaskDecorator);
    return executor;
  }

  /** Declared as no executor, or Spring Boot would take it for the application's own. */
  @Bean
  @Conditional(RunsScheduled.class)
  @ConditionalOnBean(name = TaskManagementConfigUtils.SCHEDULED_ANNOTATION_PROCESSOR_BEAN_NAME)
  @ConditionalOnMissingBean({TaskScheduler.class, ScheduledExecutorService.class})
  TaskScheduler taskScheduler(
      ApplicationSchedulers schedulers, ObjectProvider<TaskDecorator> decorators) {
    BatonTaskScheduler scheduler = new BatonTaskScheduler(schedulers.get(Role.SCHEDULED));
    combine(decorators).ifPresent(scheduler::setTaskDecorator);
    schedulers.beforeDraining(scheduler::cancelTimers);
    return scheduler;
  }

  private static Optional<TaskDecorator> combine(ObjectProvider<TaskDecorator> decorators) {
    List<TaskDecorator> all = decorators.orderedStream().toList();
    return all.isEmpty() ? Optional.empty() : Optional.of(new CompositeTaskDecorator(all));
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConfigurableTomcatWebServerFactory.class)
  @Conditional(RunsTomcat.class)
  static final class Tomcat {
    /** Without an order it comes after Spring Boot's own, which may set an executor too. */
    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> batonTomcatExecutor(
        ApplicationSchedulers schedulers) {
      return tomcat ->
          tomcat.addProtocolHandlerCustomizers(
              handler -> handler.setExecutor(schedulers.get(Role.TOMCAT)));
    }
  }

  static final class RunsTomcat implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata bean) {
      return Role.TOMCAT.isTaken(context.getEnvironment());
    }
  }

  static final class RunsAsync implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata bean) {
      // In that mode Spring Boot defines its own executor whatever else there is.
      return Role.ASYNC.isTaken(context.getEnvironment())
          && !"force"
              .equalsIgnoreCase(context.getEnvironment().getProperty("spring.task.execution.mode"));
    }
  }

  static final class RunsScheduled implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata bean) {
      return Role.SCHEDULED.isTaken(context.getEnvironment());
    }
  }
}
