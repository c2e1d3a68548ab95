package dev.baton.thread.recording;

/**
 * Whether Flight Recorder wants events. Callers test a flag here before they touch {@link
 * FlightEvents}, so a program that never records never loads an event class.
 *
 * <p>The flags are plain, to cost a dispatch no ordered read. Seeing one late misses a few events.
 */
@SuppressWarnings("NonFinalStaticField")
public final class Recording {
  /** Some recording is running. */
  public static boolean on;

  /** One of them has switched on the event for each chore. */
  public static boolean chores;

  private Recording() {}
}
