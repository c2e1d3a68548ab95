/**
 * What programs import. Start from {@link dev.baton.Scheduler#create}, and fork with {@link
 * dev.baton.TaskGroup} or {@link dev.baton.Parallel}.
 */
package dev.baton;
