/**
 * Timers and message loops, all on one structure, the {@link dev.baton.thread.timer.DeliQueue}.
 *
 * <p>The process has one queue of alarms, consumed by the {@link
 * dev.baton.thread.timer.TimerThread}. Each scheduler's timers and each message loop are a {@link
 * dev.baton.thread.timer.Timeline}: a queue of its own with no thread, which keeps one alarm set
 * for its earliest entry.
 */
package dev.baton.thread.timer;
