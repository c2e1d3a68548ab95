/**
 * A seeded stress test of the whole runtime; docs/internals/verification.md describes it.
 *
 * <p>{@link dev.baton.soak.Soak} runs one {@code Round} after another. A round opens a few {@code
 * Venue}s, each a scheduler with a random policy. Its players perform {@code Play}s on them, each a
 * {@code Scenario} in a {@code Setting}, while a {@code Meddler} interferes. Every task has a
 * {@code Ticket} in the round's {@code Ledger}, which is audited once the schedulers have
 * terminated.
 *
 * <p>A play is called by an outside thread, a task, another scheduler's task or a blocking section.
 * The checks follow, each with the fault that was planted in the runtime to show that it can fail.
 *
 * <ul>
 *   <li>No task runs twice. Fault: a submission runs its task again.
 *   <li>A task that did not run was reported. Fault: {@code shutdownNow} hands nothing back.
 *   <li>Every exception reaches a caller or a handler. Fault: a group drops its second failure.
 *   <li>No partial result passes for a whole one. Fault: a cancelled group reports completion.
 *   <li>A wait for a group runs only that group's tasks and their descendants. Fault: a waiter
 *       steals any task.
 *   <li>A wait for a future runs nothing, unless threads are limited or were refused. Fault: {@code
 *       get} and {@code invokeAll} run the task on the waiter.
 *   <li>A task leaves its waiter's thread-locals and interrupt flag alone. Fault: the same, or a
 *       body's own {@code InterruptedException} sets the flag.
 *   <li>A forked task's {@code InterruptedException} is the cause of the cancellation. Fault: the
 *       group drops it.
 *   <li>{@code serial()} keeps one thread, and keeps timers without a delay in order. Fault: any
 *       worker runs its tasks, or timers bypass its queue.
 *   <li>A preset's timers count against its limit. Fault: they bypass it.
 *   <li>{@code close} runs a preset's timers, and elsewhere those that a task waits for. Fault: it
 *       cancels them at once.
 *   <li>What {@code shutdownNow} hands back runs its body, once. Fault: a future drops its body.
 *   <li>Nothing hangs, which means 60 s in which no task ends. Fault: the last searcher does not
 *       look again, or the watcher revokes nothing.
 *   <li>Nothing throws without a cause. Fault: a refused timer thread fails the call.
 *   <li>No task gets another's interrupt. Fault: a worker does not clear the flag.
 *   <li>Limits, locks, timers and propagation keep their word. Fault: one slot too many, a reader
 *       beside a writer, half the delay, or no snapshot installed.
 *   <li>Task groups and tenants keep their limits. Fault: one place too many.
 *   <li>No task outlives its task set. Fault: {@code close} does not wait.
 *   <li>A channel loses and doubles nothing. Fault: a timeout ignores a delivery that beat it.
 *   <li>A pipeline gives the serial result. Fault: items overtake each other.
 *   <li>A scheduler's counts return to zero. Fault: held tasks are not counted down.
 *   <li>A loop that contends for a lock has no more iterations under way than cores, or than it
 *       asked for. Fault: it has no width, or one place too many.
 *   <li>Iterations that wait for each other reach the width that they asked for. Fault: one place
 *       too few.
 *   <li>Tasks that contend for a lock stay within the bound of {@code Contention}. Fault: every
 *       blocked task is replaced.
 *   <li>Tasks that meet at a JDK latch are all let in soon. Fault: two more a second are let in,
 *       not 200.
 *   <li>A timer fires soon while every core computes. Fault: it waits for a free core.
 *   <li>Workers that submit to a full queue keep it within {@code maxQueued}, and are not rejected
 *       before the timeout. Fault: they overfill it, or get half the timeout.
 *   <li>Idle schedulers wake no thread. Fault: the watcher sleeps with a timeout.
 *   <li>Threads end after the last scheduler. Fault: the watcher never ends.
 *   <li>Ended schedulers are collected, and the heap grows by under 4 MB. Fault: a list keeps each
 *       scheduler, or 100 KB for each.
 * </ul>
 *
 * <p>{@code Baseline} makes the last three checks, every 90 s.
 */
@NullMarked
package dev.baton.soak;

import org.jspecify.annotations.NullMarked;
