package dev.baton.spring;

import dev.baton.CloseTimeoutException;
import dev.baton.Scheduler;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;

/**
 * Makes an application's schedulers, and ends them: after the web server has stopped, and before
 * the beans that their tasks use are destroyed.
 *
 * <p>They end in the order web, scheduled, async, and then the others, since each may give work to
 * those after it.
 */
final class ApplicationSchedulers implements SmartLifecycle, DisposableBean {
  /** That of Spring's own executors, which comes after the web server's and the listeners'. */
  private static final int PHASE = Integer.MAX_VALUE / 2;

  private static final Logger log = LoggerFactory.getLogger(ApplicationSchedulers.class);

  private final ConfigurableApplicationContext context;
  private final Environment environment;
  private final Policies policies;
  private final Propagator<?> propagator;
  private final List<Runnable> beforeDraining = new CopyOnWriteArrayList<>();
  private volatile boolean running;

  /** Guarded by this. */
  private final Map<String, Scheduler> byName = new LinkedHashMap<>();

  ApplicationSchedulers(ConfigurableApplicationContext context, Propagator<?> propagator) {
    this.context = context;
    this.propagator = propagator;
    environment = context.getEnvironment();
    policies = new Policies(environment);
    policies.names().forEach(policies::of); // Refuses a bad one now, even if beans are lazy.
  }

  Scheduler get(Role role) {
    return get(role.scheduler(environment));
  }

  synchronized Scheduler get(String name) {
    return byName.computeIfAbsent(name, this::create);
  }

  private Scheduler create(String name) {
    SchedulerPolicy policy =
        policies.of(name).toBuilder()
            .propagator(propagator)
            .uncaughtExceptionHandler(
                (thread, failure) -> log.error("A task of scheduler {} failed", name, failure))
            .build();
    Scheduler scheduler = Scheduler.create(policy);
    if (environment.getProperty("spring.jmx.enabled", Boolean.class, false)) {
      scheduler.registerMBean();
    }
    return scheduler;
  }

  void beforeDraining(Runnable step) {
    beforeDraining.add(step);
  }

  @Override
  public int getPhase() {
    return PHASE;
  }

  @Override
  public void start() {
    running = true;
  }

  /** Also after a stop that was no close, or Spring would leave this out of the close. */
  @Override
  public boolean isRunning() {
    return running;
  }

  /** A context that is only stopped or paused may start again, and a closed scheduler cannot. */
  @Override
  public void stop() {
    if (context.isClosed()) {
      running = false;
      beforeDraining.forEach(Runnable::run);
      inClosingOrder().forEach(ApplicationSchedulers::drain);
    }
  }

  /** On a thread of its own, so that Spring's timeout for a phase applies. */
  @Override
  public void stop(Runnable whenStopped) {
    Thread thread =
        new Thread(
            () -> {
              try {
                stop();
              } finally {
                whenStopped.run();
              }
            },
            "baton-shutdown");
    thread.setDaemon(true);
    thread.start();
  }

  /** Those that hand work to others come first, since a closed scheduler takes none. */
  private synchronized List<Scheduler> inClosingOrder() {
    List<String> first =
        List.of(Role.TOMCAT, Role.SCHEDULED, Role.ASYNC).stream()
            .map(role -> role.scheduler(environment))
            .toList();
    return byName.entrySet().stream()
        .sorted(
            Comparator.comparingInt(
                each ->
                    first.contains(each.getKey()) ? first.indexOf(each.getKey()) : first.size()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static void drain(Scheduler scheduler) {
    try {
      scheduler.close();
    } catch (CloseTimeoutException late) {
      log.warn("{}", late.getMessage());
    }
  }

  @Override
  public void destroy() {
    for (Scheduler scheduler : inClosingOrder()) {
      int unstarted = scheduler.shutdownNow().size();
      if (unstarted > 0) {
        log.warn(
            "Scheduler {} was stopped. Tasks that never started: {}",
            scheduler.policy().name(),
            unstarted);
      }
    }
  }
}
