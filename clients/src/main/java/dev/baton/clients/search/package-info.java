/** Benchmarks of Lucene on Baton and on the JDK's pools. */
@NullMarked
package dev.baton.clients.search;

import org.jspecify.annotations.NullMarked;
