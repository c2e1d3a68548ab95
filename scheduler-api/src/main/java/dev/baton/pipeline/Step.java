package dev.baton.pipeline;

import dev.baton.ElementAction;
import dev.baton.Mapper;
import org.jspecify.annotations.Nullable;

/** What a stage does to its items. */
interface Step {
  /** Works through a job for as long as it {@linkplain Job#mayGoOn may go on}. */
  void run(Job job) throws Exception;

  /** How many results a job with so many items may have, at a stage with this chunk size. */
  default int mostResults(int items, int chunkSize) {
    return items;
  }

  // For a step that keeps items from one job to the next. It is asked only while none is running,
  // and passes the items on when it is given a job without any.

  default boolean holdsItems() {
    return false;
  }

  /** Whether the items that it holds have waited long enough. */
  default boolean isDue() {
    return false;
  }

  /** Follows the last job, however the run has ended. */
  default void close() {}

  static <T extends @Nullable Object> Step mapping(Mapper<T, ?> mapper) {
    return job -> {
      while (job.hasItem() && job.mayGoOn()) {
        job.emit(mapper.apply(job.<T>nextItem()));
      }
    };
  }

  static <T extends @Nullable Object> Step filtering(Mapper<T, Boolean> test) {
    return job -> {
      while (job.hasItem() && job.mayGoOn()) {
        T item = job.nextItem();
        if (test.apply(item)) {
          job.emit(item);
        }
      }
    };
  }

  static <T extends @Nullable Object> Step consuming(ElementAction<T> action) {
    return job -> {
      while (job.hasItem() && job.mayGoOn()) {
        action.run(job.<T>nextItem());
      }
    };
  }
}
