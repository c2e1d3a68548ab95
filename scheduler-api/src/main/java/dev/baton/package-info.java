/**
 * What programs import. Start from {@link dev.baton.Scheduler#create}, and fork with {@link
 * dev.baton.TaskGroup} or {@link dev.baton.Parallel}.
 *
 * <p>Programs implement only the functional interfaces here. The others may gain methods, and the
 * records that Baton returns may gain components.
 */
package dev.baton;
