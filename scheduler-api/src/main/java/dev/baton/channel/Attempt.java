package dev.baton.channel;

/** How an attempt to send without waiting ended. */
enum Attempt {
  DONE,
  MUST_WAIT,
  CLOSED
}
