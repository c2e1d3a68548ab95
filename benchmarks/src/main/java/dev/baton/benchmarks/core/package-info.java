/**
 * Fork-join, {@code execute} and start-up beside ForkJoinPool. {@link
 * dev.baton.benchmarks.core.CoreTable} prints the ratios.
 */
@NullMarked
package dev.baton.benchmarks.core;

import org.jspecify.annotations.NullMarked;
