import org.jspecify.annotations.NullMarked;

/** The scheduler whose contexts are platform threads. This is the module that programs require. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module dev.baton.thread {
  requires transitive dev.baton;
  requires transitive dev.baton.resource;
  requires com.google.common;
  requires dev.baton.groups;
  requires jdk.jfr;

  exports dev.baton.providers;
  exports dev.baton.thread to
      dev.baton,
      dev.baton.usermode;
  exports dev.baton.thread.dispatch to
      dev.baton.usermode;
  exports dev.baton.thread.tasks to
      dev.baton.usermode;

  provides dev.baton.internal.KindProvider with
      dev.baton.thread.ThreadSchedulerProvider;
}
