import org.jspecify.annotations.NullMarked;

/** The metrics of every scheduler, in Micrometer. */
@NullMarked
@SuppressWarnings("requires-transitive-automatic") // Micrometer fixes its module's name.
module dev.baton.micrometer {
  requires transitive micrometer.core;
  requires dev.baton;
  requires static org.jspecify;

  exports dev.baton.micrometer;
}
