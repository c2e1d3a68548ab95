package dev.baton.thread;

import dev.baton.internal.Abandonable;
import dev.baton.internal.Host;
import dev.baton.thread.timer.SchedulerAccess;
import dev.baton.thread.timer.SchedulerTimers;

/** Lets a scheduler's timers and message loops at its queues and its lifecycle. */
final class TimerAccess implements SchedulerAccess {
  private final ThreadScheduler scheduler;

  private TimerAccess(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
  }

  static synchronized SchedulerTimers createTimers(ThreadScheduler scheduler) {
    SchedulerTimers timers = scheduler.timers;
    if (timers == null) {
      timers = new SchedulerTimers(new TimerAccess(scheduler), scheduler.environment.timers());
      scheduler.timers = timers;
    }
    return timers;
  }

  @Override
  public Host scheduler() {
    return scheduler;
  }

  @Override
  public void enqueue(Runnable chore) {
    scheduler.intake.enqueue(null, chore);
  }

  @Override
  public void enqueueLast(Runnable chore) {
    scheduler.intake.offer(scheduler.intake.callersRing().defaultGroup(), chore);
  }

  @Override
  public void dispatch(Abandonable timer) {
    Admission admission = scheduler.intake.admission;
    if (admission == null || !scheduler.policy().isSerial()) {
      enqueueLast(timer);
    } else if (!admission.admitDue(new Submission(timer, null, null, admission))) {
      timer.abandon();
    }
  }

  @Override
  public boolean enter() {
    return scheduler.lifecycle.enter();
  }

  @Override
  public void exit() {
    scheduler.lifecycle.exit();
  }
}
