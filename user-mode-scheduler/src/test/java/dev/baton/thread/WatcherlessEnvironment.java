package dev.baton.thread;

import dev.baton.resource.MonitorlessManagers;
import dev.baton.resource.Topology;
import dev.baton.thread.diagnostics.RecorderLink;
import dev.baton.thread.service.Registration;

/**
 * For tests of an exact order, count or place: on a stalled machine the watcher adds carriers, and
 * resumes contexts without one.
 */
public final class WatcherlessEnvironment extends Environment {
  public WatcherlessEnvironment(Topology machine) {
    super(MonitorlessManagers.of(machine));
  }

  @Override
  void watch(Registration registration) {
    RecorderLink.ensure();
  }
}
