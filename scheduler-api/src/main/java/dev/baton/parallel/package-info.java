/**
 * The algorithms behind {@link dev.baton.Parallel}. {@link dev.baton.parallel.Loop} is the only
 * code that splits a range; an algorithm gives it a kernel that runs one chunk.
 */
package dev.baton.parallel;
