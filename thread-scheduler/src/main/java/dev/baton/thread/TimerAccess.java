package dev.baton.thread;

import dev.baton.internal.Host;
import dev.baton.internal.Timers;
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
  public void enqueueDue(Runnable chore) {
    scheduler.intake.offerDue(chore);
  }

  @Override
  public boolean admitDue(Runnable timer, TaskFuture<?> future) {
    Admission admission = scheduler.intake.admission;
    if (admission == null) {
      enqueueDue(timer); // The program has lifted the preset's limit.
      return true;
    }
    Submission place = new Submission(timer, null, null, admission);
    boolean admitted = admission.admitDue(place);
    future.noteAdmitted(place);
    return admitted;
  }

  @Override
  public void addTimeline() {
    scheduler.lifecycle.addTimeline();
  }

  @Override
  public void removeTimeline() {
    scheduler.lifecycle.removeTimeline();
  }

  @Override
  public void keepJvmAlive(boolean more) {
    if (more) {
      scheduler.exitGuard.hold();
    } else {
      scheduler.exitGuard.release();
    }
  }

  @Override
  public void releaseAtEnd(Timers.Timer hold) {
    scheduler.registration.holdClock(hold);
    if (scheduler.isTerminated()) {
      scheduler.registration.releaseClock();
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
