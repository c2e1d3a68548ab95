/**
 * The scheduler. {@link dev.baton.thread.ThreadScheduler} joins these parts:
 *
 * <ul>
 *   <li>A chore is queued by {@code Intake}, within the limits of {@code Admission}; given a {@code
 *       Seat} by {@code Dispatcher}; found and run by a {@code Worker}; and, if it has a future,
 *       finished by {@code TaskFuture}.
 *   <li>{@code WorkerPool} makes contexts, and {@code WorkerContext} passes their seats on.
 *   <li>{@code Watcher} and its {@code Lookout}s mend what no running code can.
 *   <li>{@code Lifecycle} and {@code Shutdown} end it.
 *   <li>{@code Carriage} and {@code Carrier} let workers carry virtual threads instead.
 *   <li>{@code SeatMeter}, {@code Census} and {@code Dump} say what it is doing.
 * </ul>
 */
package dev.baton.thread;
