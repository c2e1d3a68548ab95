/** How fast the test kit runs schedules. */
@NullMarked
package dev.baton.benchmarks.testkit;

import org.jspecify.annotations.NullMarked;
