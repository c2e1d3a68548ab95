/** Timers and message loops beside their peers. docs/timers.md has the method and the figures. */
@NullMarked
package dev.baton.benchmarks.timers;

import org.jspecify.annotations.NullMarked;
