/** Timers and message loops beside their peers. docs/performance.md has the figures. */
@NullMarked
package dev.baton.benchmarks.timers;

import org.jspecify.annotations.NullMarked;
