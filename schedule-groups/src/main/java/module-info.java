import org.jspecify.annotations.NullMarked;

/** Scheduling rings, schedule groups, their queues and the search algorithms. Starts no thread. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module dev.baton.groups {
  requires transitive dev.baton;

  exports dev.baton.groups to
      dev.baton.thread,
      dev.baton.usermode;
  exports dev.baton.groups.fifo to
      dev.baton.thread;
}
