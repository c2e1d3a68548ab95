package dev.baton.pipeline;

import static java.util.Objects.requireNonNull;

import dev.baton.Mapper;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The step that turns one item into many. A later job may go on with a stream that one began. */
final class Expanding<T extends @Nullable Object> implements Step {
  /** A stream that is being read. */
  record OpenStream(Stream<?> stream, Spliterator<?> elements) {}

  private final Mapper<? super T, ? extends Stream<?>> mapper;

  Expanding(Mapper<? super T, ? extends Stream<?>> mapper) {
    this.mapper = mapper;
  }

  @Override
  public int mostResults(int items, int chunkSize) {
    return chunkSize;
  }

  @Override
  public void run(Job job) throws Exception {
    Consumer<@Nullable Object> emit = job::emit;
    while (job.hasWorkLeft() && job.hasRoom() && job.mayGoOn()) {
      OpenStream open = job.open;
      if (open == null) {
        Stream<?> stream = requireNonNull(mapper.apply(job.<T>nextItem()), "flatMap's stream");
        job.open = new OpenStream(stream, stream.sequential().spliterator());
      } else if (!open.elements.tryAdvance(emit)) {
        job.closeStream();
      }
    }
  }
}
