/** What the watcher looks for in one scheduler. */
package dev.baton.thread.watch;
