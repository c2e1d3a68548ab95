/** The chore queues beside their peers, alone and inside a scheduler. */
@NullMarked
package dev.baton.benchmarks.queues;

import org.jspecify.annotations.NullMarked;
