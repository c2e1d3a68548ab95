/** Apache Pekko on Baton. {@link BatonConfigurator} is the part to copy. */
@NullMarked
package dev.baton.clients.actors;

import org.jspecify.annotations.NullMarked;
