/**
 * What programs import. Start from {@link dev.baton.Scheduler#create}, and fork with {@link
 * dev.baton.TaskGroup} or {@link dev.baton.Parallel}.
 *
 * <p>Programs implement only the functional interfaces here. The others may gain methods, and the
 * records that Baton returns may gain components.
 *
 * <p>When the heap is full, a call such as {@code execute}, {@code lock} or {@code await} throws
 * the {@link OutOfMemoryError} to its caller, who may be the one to free memory. Baton repeats its
 * own steps until they succeed, and cancels a future or timer that has no memory to start with. A
 * task whose {@code execute} threw may still run. A {@code cancel} or {@code shutdownNow} that
 * throws may have reached only some tasks, and it or a group's {@code setPolicy} may have dropped
 * those that it had taken from the queues. Nothing is promised for task groups and loops, for
 * schedulers that compete for cores, during a flight recording, or for code whose classes have yet
 * to load.
 */
package dev.baton;
