package dev.baton;

import java.util.concurrent.Executor;

/**
 * Related work with a FIFO queue of its own. Cache-local search keeps a worker within one group;
 * fair search takes turns among them. An empty group costs only its memory, and needs no closing.
 */
public interface ScheduleGroup extends Executor {
  String name();

  Location location();
}
