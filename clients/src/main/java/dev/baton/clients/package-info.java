/** A Spring Boot service whose pools are Baton schedulers. {@link Pools} is the part to copy. */
@NullMarked
package dev.baton.clients;

import org.jspecify.annotations.NullMarked;
