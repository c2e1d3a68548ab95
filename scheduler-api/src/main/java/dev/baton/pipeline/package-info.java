/**
 * Pipelines.
 *
 * <p>A {@code Plan} describes one, and a {@code Run} carries it out in one task group. Items move
 * in {@code Chunk}s. A worker takes some from a {@code Stage}'s input as a {@code Job}, applies the
 * stage's {@code Step} to them outside the run's lock, and leaves the results in the stage's {@code
 * ChunkQueue}. No worker ever waits for room: a job starts only if its stage has some. The source
 * is the first stage, which expands a single item into all the others.
 */
package dev.baton.pipeline;
