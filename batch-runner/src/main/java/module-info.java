import org.jspecify.annotations.NullMarked;

/** Runs lists and graphs of jobs, each on its own CPUs and near its memory. */
@NullMarked
@SuppressWarnings("module") // The module that it exports to is compiled later.
module dev.baton.batch {
  requires transitive dev.baton.resource;
  requires dev.baton;
  requires com.google.common;
  requires com.sun.jna;
  requires jdk.management;
  requires org.apache.commons.csv;
  requires org.apache.commons.io;
  requires org.tomlj;

  exports dev.baton.batch;
  exports dev.baton.batch.input to
      dev.baton.cli;
  exports dev.baton.batch.report to
      dev.baton.cli;
  exports dev.baton.batch.sharing to
      dev.baton.cli;
  exports dev.baton.batch.system to
      dev.baton.cli;
  exports dev.baton.batch.template to
      dev.baton.cli;
  exports dev.baton.batch.units to
      dev.baton.cli;
}
