package dev.baton.soak;

/** An exception that a task throws on purpose, and that has to turn up somewhere. */
final class Planted extends RuntimeException {
  private static final long serialVersionUID = 1;

  volatile boolean seen;

  Planted(String where) {
    super(where, null, /* enableSuppression= */ true, /* writableStackTrace= */ false);
  }
}
