/** A benchmark of Reactor on Baton and on its own schedulers. */
@NullMarked
package dev.baton.clients.reactor;

import org.jspecify.annotations.NullMarked;
