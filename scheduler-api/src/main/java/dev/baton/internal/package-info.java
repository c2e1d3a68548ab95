/**
 * The fork fast path, the waiting that everything shares, and the interface to scheduler providers.
 * Exported to Baton's own modules only.
 *
 * <ul>
 *   <li>A stack that forks and waits: {@code ExecutionContext}, with its {@code WorkStealingQueue}.
 *   <li>Task groups: {@code ForkGroup} and {@code Joins} while the opener is alone, then {@code
 *       GroupLedger} and {@code GroupWait}. {@code CancellationTree} cancels them.
 *   <li>Every wait: {@code Waits}, which puts a {@code Waiter} on a {@code WaitList}.
 *   <li>Locks: {@code QueuedLock}, over a {@code LockWord} and a {@code LockQueue}.
 *   <li>What a scheduler implements: {@code SchedulerProvider}, {@code Host}, {@code SlowPaths} and
 *       {@code Timers}.
 * </ul>
 */
package dev.baton.internal;
