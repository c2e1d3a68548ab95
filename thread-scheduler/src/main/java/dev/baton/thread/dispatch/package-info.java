/** The worker's loop, its seat and its sleep, and the two drivers of contexts. */
package dev.baton.thread.dispatch;
