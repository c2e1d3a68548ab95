import org.jspecify.annotations.NullMarked;

/** A deterministic scheduler for tests, and the contract that every provider must keep. */
@NullMarked
module dev.baton.testkit {
  requires transitive dev.baton;
  requires transitive com.google.common;
  requires static transitive org.junit.jupiter.api;

  exports dev.baton.testkit;
}
