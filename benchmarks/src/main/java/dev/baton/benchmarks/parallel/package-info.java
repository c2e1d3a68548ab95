/** The parallel algorithms beside parallel streams and {@code Arrays.parallelSort}. */
@NullMarked
package dev.baton.benchmarks.parallel;

import org.jspecify.annotations.NullMarked;
