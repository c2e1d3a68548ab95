package dev.baton.resource.allocation;

/**
 * Schedulers that wait for a first core, and are left out of a decision because others like them
 * come sooner. They count only towards what a fair share is.
 *
 * @param usable the CPUs that they may run on, as in {@link Demand}
 * @param weight the sum of their weights
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by identity, as a demand's is.
public record Backlog(boolean[] usable, int priority, int count, long weight) {}
