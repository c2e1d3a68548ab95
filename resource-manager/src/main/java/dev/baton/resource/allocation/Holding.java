package dev.baton.resource.allocation;

/**
 * A core that a scheduler holds.
 *
 * @param age nanoseconds since it was granted or, if it is recalled, since then
 */
public record Holding(int cpu, State state, long age) {
  /** What the holder is doing with the core. */
  public enum State {
    IDLE,
    BUSY,
    RECALLED
  }
}
