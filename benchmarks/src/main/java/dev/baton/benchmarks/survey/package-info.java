/** Every public entry point beside the JDK's nearest equivalent, in many settings. */
@NullMarked
package dev.baton.benchmarks.survey;

import org.jspecify.annotations.NullMarked;
