package dev.baton.thread.tasks;

import dev.baton.Location;
import dev.baton.ScheduleGroup;
import dev.baton.groups.GroupQueues;
import dev.baton.thread.dispatch.ContextDriver;

/** A program's handle on a schedule group. */
public final class UserGroup implements ScheduleGroup {
  private final Intake intake;
  public final ContextDriver driver;
  public final GroupQueues queues;
  private final Location location;

  public UserGroup(Intake intake, ContextDriver driver, GroupQueues queues, Location location) {
    this.intake = intake;
    this.driver = driver;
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
