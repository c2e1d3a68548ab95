import org.jspecify.annotations.NullMarked;

/** The machine's topology, the process's limits, binding, and who holds which core. */
@NullMarked
@SuppressWarnings("module") // The module that it exports to is compiled later.
module dev.baton.resource {
  requires transitive dev.baton.policy;
  requires com.github.oshi;
  requires com.sun.jna;
  requires java.logging;
  requires java.management;

  exports dev.baton.resource;
  exports dev.baton.resource.kernel to
      dev.baton.batch,
      dev.baton.thread;
  exports dev.baton.resource.threads to
      dev.baton.thread,
      dev.baton.usermode;
}
