package dev.baton.resource.allocation;

/**
 * What a scheduler's past means for its claim on a core.
 *
 * @param served its recent CPU time, divided by its weight
 * @param fresh whether it has just come back from being quiet
 * @param waited for how many nanoseconds it has wanted a core and run on none, or been displaced
 * @param promisedFor nanoseconds since a core was recalled for it, or -1 if it awaits none
 * @param protectedTurn whether a higher priority has just given it a core, and may not take it back
 */
public record Standing(
    double served, boolean fresh, long waited, long promisedFor, boolean protectedTurn) {
  boolean isPromised() {
    return promisedFor >= 0;
  }
}
