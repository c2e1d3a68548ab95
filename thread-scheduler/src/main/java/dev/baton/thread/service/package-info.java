/**
 * What all of a process's schedulers share: the watcher's thread, retries on a full heap, and the
 * thread that keeps the JVM alive. It knows a scheduler only as {@code Watched}.
 */
package dev.baton.thread.service;
