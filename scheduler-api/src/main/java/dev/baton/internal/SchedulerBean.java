package dev.baton.internal;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMXBean;
import dev.baton.SchedulerMetrics;
import dev.baton.policy.GroupPolicy;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.ObjectName;

/** Answers each JMX request from a fresh snapshot. */
public final class SchedulerBean implements SchedulerMXBean {
  private final Scheduler scheduler;

  private SchedulerBean(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  public static ObjectName register(Scheduler scheduler) {
    String plain = "dev.baton:type=Scheduler,name=" + ObjectName.quote(scheduler.policy().name());
    for (int id = 1; ; id++) {
      try {
        ObjectName name = new ObjectName(id == 1 ? plain : plain + ",id=" + id);
        ManagementFactory.getPlatformMBeanServer()
            .registerMBean(new SchedulerBean(scheduler), name);
        scheduler.termination().thenRun(() -> unregister(name));
        return name;
      } catch (InstanceAlreadyExistsException taken) {
        // Schedulers may share a name.
      } catch (JMException refusal) {
        throw new IllegalStateException("Cannot register " + plain, refusal);
      }
    }
  }

  private static void unregister(ObjectName name) {
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
    } catch (InstanceNotFoundException gone) {
      // The program has unregistered it.
    } catch (JMException refusal) {
      throw new IllegalStateException("Cannot unregister " + name, refusal);
    }
  }

  @Override
  public long getTasksRun() {
    return scheduler.metrics().tasksRun();
  }

  @Override
  public long getTasksForked() {
    return scheduler.metrics().tasksForked();
  }

  @Override
  public long getLocalSteals() {
    return scheduler.metrics().localSteals();
  }

  @Override
  public long getRemoteSteals() {
    return scheduler.metrics().remoteSteals();
  }

  @Override
  public long getParks() {
    return scheduler.metrics().parks();
  }

  @Override
  public long getWakeUps() {
    return scheduler.metrics().wakeUps();
  }

  @Override
  public long getQueuedTasks() {
    return scheduler.metrics().queuedTasks();
  }

  @Override
  public long getWaitingNanos() {
    return scheduler.metrics().waitingNanos();
  }

  @Override
  public int getRunnableContexts() {
    return scheduler.metrics().runnableContexts();
  }

  @Override
  public long getBusyNanos() {
    return scheduler.metrics().busyNanos();
  }

  @Override
  public long getTasksRejected() {
    return scheduler.metrics().tasksRejected();
  }

  @Override
  public long getTasksFailed() {
    return scheduler.metrics().tasksFailed();
  }

  @Override
  public long getTasksCancelled() {
    return scheduler.metrics().tasksCancelled();
  }

  @Override
  public Delays getQueueDelay() {
    return new DelaysView(scheduler.metrics().queueDelay());
  }

  @Override
  public Delays getRunTime() {
    return new DelaysView(scheduler.metrics().runTime());
  }

  @Override
  public int getHeldTasks() {
    return scheduler.metrics().heldTasks();
  }

  @Override
  public int getActiveProcessors() {
    return scheduler.metrics().activeProcessors();
  }

  @Override
  public long getCoresLent() {
    return scheduler.metrics().coresLent();
  }

  @Override
  public long getCoresBorrowed() {
    return scheduler.metrics().coresBorrowed();
  }

  @Override
  public int getContexts() {
    return scheduler.metrics().contexts();
  }

  @Override
  public int getBlockedContexts() {
    return scheduler.metrics().blockedContexts();
  }

  @Override
  public int getSpareContexts() {
    return scheduler.metrics().spareContexts();
  }

  @Override
  public long getRevocations() {
    return scheduler.metrics().revocations();
  }

  @Override
  public long getOvershoots() {
    return scheduler.metrics().overshoots();
  }

  @Override
  public long getContextLimitHits() {
    return scheduler.metrics().contextLimitHits();
  }

  @Override
  public Delays getTimerLateness() {
    return new DelaysView(scheduler.metrics().timerLateness());
  }

  @Override
  public List<Group> getGroups() {
    return scheduler.metrics().groups().stream().<Group>map(GroupView::new).toList();
  }

  @Override
  public List<Loop> getLoops() {
    return scheduler.metrics().loops().stream().<Loop>map(LoopView::new).toList();
  }

  @Override
  public int getMinConcurrency() {
    return scheduler.metrics().minConcurrency();
  }

  @Override
  public synchronized void setMinConcurrency(int minimum) {
    scheduler.setConcurrencyLimits(minimum, getMaxConcurrency());
  }

  @Override
  public int getMaxConcurrency() {
    return scheduler.metrics().maxConcurrency();
  }

  @Override
  public synchronized void setMaxConcurrency(int maximum) {
    scheduler.setConcurrencyLimits(getMinConcurrency(), maximum);
  }

  @Override
  public int getWeight() {
    return scheduler.metrics().weight();
  }

  @Override
  public void setWeight(int weight) {
    scheduler.setWeight(weight);
  }

  @Override
  public void changeGroupWeight(String group, int weight) {
    changeGroups(group, policy -> policy.weight(weight));
  }

  @Override
  public void changeGroupLimits(String group, int maxInFlight, int maxQueued) {
    changeGroups(group, policy -> policy.maxInFlight(maxInFlight).maxQueued(maxQueued));
  }

  private synchronized void changeGroups(String name, UnaryOperator<GroupPolicy> change) {
    List<ScheduleGroup> all = scheduler instanceof Host host ? host.groups() : List.of();
    List<ScheduleGroup> named = all.stream().filter(group -> group.name().equals(name)).toList();
    if (named.isEmpty()) {
      throw new IllegalArgumentException(
          "The program has created no group "
              + name
              + " in scheduler "
              + scheduler.policy().name());
    }
    named.forEach(group -> group.setPolicy(change.apply(group.policy())));
  }

  @Override
  public String dump() {
    return scheduler.dump();
  }

  @Override
  public String dumpAll() {
    return Scheduler.dumpAll();
  }

  private record GroupView(SchedulerMetrics.Group group) implements Group {
    @Override
    public String getName() {
      return group.name();
    }

    @Override
    public int getWeight() {
      return group.weight();
    }

    @Override
    public long getQueuedTasks() {
      return group.queuedTasks();
    }

    @Override
    public long getWaitingNanos() {
      return group.waitingNanos();
    }

    @Override
    public int getRunnableContexts() {
      return group.runnableContexts();
    }

    @Override
    public long getBusyNanos() {
      return group.busyNanos();
    }

    @Override
    public long getTasksRejected() {
      return group.tasksRejected();
    }

    @Override
    public long getTasksFailed() {
      return group.tasksFailed();
    }

    @Override
    public long getTasksCancelled() {
      return group.tasksCancelled();
    }

    @Override
    public Delays getQueueDelay() {
      return new DelaysView(group.queueDelay());
    }

    @Override
    public Delays getRunTime() {
      return new DelaysView(group.runTime());
    }
  }

  private record LoopView(SchedulerMetrics.Loop loop) implements Loop {
    @Override
    public String getName() {
      return loop.name();
    }

    @Override
    public long getBacklog() {
      return loop.backlog();
    }
  }

  private record DelaysView(SchedulerMetrics.Delays delays) implements Delays {
    @Override
    public long getCount() {
      return delays.count();
    }

    @Override
    public long getTotalNanos() {
      return delays.totalNanos();
    }

    @Override
    public long getMaxNanos() {
      return delays.maxNanos();
    }

    @Override
    public long getP50Nanos() {
      return delays.percentileNanos(50);
    }

    @Override
    public long getP99Nanos() {
      return delays.percentileNanos(99);
    }
  }
}
