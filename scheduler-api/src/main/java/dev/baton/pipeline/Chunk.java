package dev.baton.pipeline;

import org.jspecify.annotations.Nullable;

/** A job's results, or the place that is kept for them. The run's lock guards it. */
final class Chunk {
  static final @Nullable Object[] NO_ITEMS = {};

  /** Whether the results are there. Those from {@code from} up to {@code to} are not yet taken. */
  boolean filled;

  @Nullable Object[] items = NO_ITEMS;
  int from;
  int to;

  /** The job that is to fill it, while that has not started. */
  @Nullable Job unstarted;

  /** Null if its job had not ended when it was filled. */
  ChunkPace.@Nullable Sample sample;

  @Nullable Chunk next;
}
