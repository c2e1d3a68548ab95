package dev.baton.thread;

import dev.baton.Location;
import dev.baton.ScheduleGroup;
import dev.baton.groups.GroupQueues;

/** A program's handle on a schedule group. */
final class UserGroup implements ScheduleGroup {
  final Intake intake;
  final GroupQueues queues;
  private final Location location;

  UserGroup(Intake intake, GroupQueues queues, Location location) {
    this.intake = intake;
    this.queues = queues;
    this.location = location;
  }

  @Override
  public void execute(Runnable task) {
    intake.submit(queues, task);
  }

  @Override
  public String name() {
    return queues.name();
  }

  @Override
  public Location location() {
    return location;
  }

  @Override
  public String toString() {
    return "ScheduleGroup[" + name() + ", " + location + "]";
  }
}
