import org.jspecify.annotations.NullMarked;

/** What programs import: schedulers, task groups, parallel algorithms and cooperative waits. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module dev.baton {
  requires transitive dev.baton.policy;
  requires transitive java.management;

  exports dev.baton;
  exports dev.baton.spi;
  exports dev.baton.internal to
      dev.baton.groups,
      dev.baton.micrometer,
      dev.baton.thread,
      dev.baton.usermode;
  exports dev.baton.waiting to
      dev.baton.groups,
      dev.baton.thread,
      dev.baton.usermode;
  exports dev.baton.cancel to
      dev.baton.thread;
  exports dev.baton.fork to
      dev.baton.groups,
      dev.baton.thread,
      dev.baton.usermode;
  exports dev.baton.locks to
      dev.baton.thread;

  uses dev.baton.internal.KindProvider;
}
