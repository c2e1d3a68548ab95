/**
 * What a scheduler of your own implements. An {@link dev.baton.spi.Engine} runs chores, suspends
 * and resumes contexts, and keeps time. {@link dev.baton.spi.SchedulerProvider#of} builds the rest
 * of a {@link dev.baton.Scheduler} on it, and a policy selects that provider.
 */
package dev.baton.spi;
