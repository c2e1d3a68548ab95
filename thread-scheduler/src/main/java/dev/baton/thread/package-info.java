/**
 * The scheduler. {@link dev.baton.thread.ThreadScheduler} makes the parts and joins them. Each
 * package may use only those before it: {@code service} and {@code recording}, {@code contexts},
 * {@code dispatch}, {@code tasks}, {@code timer} and {@code watch}, {@code diagnostics}.
 */
package dev.baton.thread;
