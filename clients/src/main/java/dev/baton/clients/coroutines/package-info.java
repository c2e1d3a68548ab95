/** A benchmark of Kotlin coroutines on Baton and on their own dispatchers. */
@NullMarked
package dev.baton.clients.coroutines;

import org.jspecify.annotations.NullMarked;
