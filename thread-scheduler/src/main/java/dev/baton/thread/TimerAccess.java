package dev.baton.thread;

import dev.baton.internal.Host;
import dev.baton.spi.Timers;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.Backend;
import dev.baton.thread.service.ClockHold;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.tasks.Intake;
import dev.baton.thread.tasks.Quota;
import dev.baton.thread.tasks.Submission;
import dev.baton.thread.tasks.TaskFuture;
import dev.baton.thread.timer.SchedulerAccess;

/** Lets a scheduler's timers and message loops at its queues and its lifecycle. */
final class TimerAccess implements SchedulerAccess {
  private final Intake intake;
  private final Backend backend;
  private final Lifecycle lifecycle;
  private final ExitGuard exitGuard;
  private final ClockHold clockHold;

  TimerAccess(Intake intake, ExitGuard exitGuard, ClockHold clockHold) {
    this.intake = intake;
    this.backend = intake.backend;
    this.lifecycle = backend.lifecycle;
    this.exitGuard = exitGuard;
    this.clockHold = clockHold;
  }

  @Override
  public Intake intake() {
    return intake;
  }

  @Override
  public Host scheduler() {
    return intake.scheduler;
  }

  @Override
  public void enqueue(Runnable chore) {
    backend.enqueue(null, chore);
  }

  @Override
  public void enqueueLast(Runnable chore) {
    backend.offer(backend.defaultGroup(), chore);
  }

  @Override
  public void enqueueDue(Runnable chore) {
    backend.offerDue(chore);
  }

  @Override
  public boolean admitDue(Runnable timer, TaskFuture<?> future) {
    Quota quota = intake.quota;
    if (quota == null) {
      enqueueDue(timer); // The program has lifted the preset's limit.
      return true;
    }
    Submission place = new Submission(timer, null, null, quota);
    boolean admitted = quota.admission.admitDue(place);
    future.noteAdmitted(place);
    return admitted;
  }

  @Override
  public void addTimeline() {
    lifecycle.addTimeline();
  }

  @Override
  public void removeTimeline() {
    lifecycle.removeTimeline();
  }

  @Override
  public void keepJvmAlive(boolean more) {
    if (more) {
      exitGuard.hold();
    } else {
      exitGuard.release();
    }
  }

  @Override
  public void releaseAtEnd(Timers.Timer hold) {
    clockHold.set(hold);
    if (lifecycle.isTerminated()) {
      clockHold.release();
    }
  }

  @Override
  public boolean enter() {
    return lifecycle.enter();
  }

  @Override
  public void exit() {
    lifecycle.exit();
  }
}
