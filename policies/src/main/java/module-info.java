import org.jspecify.annotations.NullMarked;

/** Scheduler policies and their value types. */
@NullMarked
module dev.baton.policy {
  requires static transitive org.jspecify;

  exports dev.baton.policy;
}
