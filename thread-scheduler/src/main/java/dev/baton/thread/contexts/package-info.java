/** How many contexts a scheduler may have and let in, and when its last one has ended. */
package dev.baton.thread.contexts;
