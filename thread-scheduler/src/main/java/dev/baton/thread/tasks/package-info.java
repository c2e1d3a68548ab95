/** A program's tasks: admission under the policy's limits, and futures. */
package dev.baton.thread.tasks;
