/** The table of real programs, and what their benchmarks share. */
@NullMarked
package dev.baton.clients.table;

import org.jspecify.annotations.NullMarked;
