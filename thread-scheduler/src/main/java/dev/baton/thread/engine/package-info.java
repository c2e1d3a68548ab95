/** Runs a scheduler's chores on a program's {@link dev.baton.spi.Engine}. */
package dev.baton.thread.engine;
