package dev.baton.pipeline;

import static java.util.Objects.requireNonNull;

import dev.baton.waiting.BlockingSections;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One stage of a run: which job it can start, and where the results go. */
final class Stage {
  final Run run;

  private final Plan.Part part;
  private final Step step;
  private final @Nullable Stage upstream;
  private final int width;

  /** How many chunks it may hold and still take new items. */
  private final long window;

  // Guarded by the run's lock, which every method but perform() needs.
  private final ChunkQueue output;
  private final ChunkPace pace;

  /** What is left of jobs that ended early or were split, roughly in order. */
  private final Deque<Job> unstarted = new ArrayDeque<>();

  private int running;

  /** Chunks that are being filled, or have results that are not taken. */
  private int held;

  Stage(Run run, Plan.Part part, @Nullable Stage upstream, boolean ordered, long now) {
    this.run = run;
    this.part = part;
    this.step = part.step().get();
    this.upstream = upstream;
    this.width = part.width() == Plan.EVERY_PROCESSOR ? run.processors : part.width();
    this.window = 2L * width + 2;
    this.output = new ChunkQueue(ordered);
    this.pace = new ChunkPace(now);
    if (upstream == null) {
      postpone(new Job(this, new Object[1], 0, 1, output.reserve()));
    }
  }

  private boolean blocks() {
    return part.width() > 1;
  }

  // Starting a job.

  boolean canStart() {
    if (running == width) {
      return false;
    }
    if (!unstarted.isEmpty()) {
      // Later chunks may fill the window, and none can leave before the first.
      return held < window + width || firstIfUnstarted() != null;
    }
    return held < window && upstream != null && (upstream.hasResults() || mustFlush(upstream));
  }

  private @Nullable Job firstIfUnstarted() {
    Chunk first = output.first();
    return first == null ? null : first.unstarted;
  }

  private boolean hasResults() {
    Chunk first = output.first();
    return first != null && first.filled;
  }

  private boolean mustFlush(Stage before) {
    return step.holdsItems() && (step.isDue() || before.isFinished());
  }

  /** Whether this stage and all before it will have no more results. */
  boolean isFinished() {
    for (Stage stage = this; stage != null; stage = stage.upstream) {
      if (stage.held > 0 || !stage.unstarted.isEmpty() || stage.step.holdsItems()) {
        return false;
      }
    }
    return true;
  }

  /** Call only if it {@link #canStart}. */
  Job start(long now) {
    // Whatever followed in the job would wait for a blocked item.
    int most = blocks() ? 1 : pace.size();
    Job job = unstarted.isEmpty() ? takeItems(most, now) : resume(most);
    job.results = new Object[step.mostResults(job.to - job.from, pace.size())];
    job.startedAt = now;
    job.computes = !blocks() && (part.width() == Plan.EVERY_PROCESSOR || pace.hasQuickItems());
    running++;
    held++;
    return job;
  }

  private Job takeItems(int most, long now) {
    Stage before = requireNonNull(upstream);
    if (!before.hasResults()) {
      return new Job(this, Chunk.NO_ITEMS, 0, 0, output.reserve());
    }
    Chunk input = requireNonNull(before.output.first());
    int to = Math.min(input.to, input.from + most);
    Job job = new Job(this, input.items, input.from, to, output.reserve());
    input.from = to;
    before.dropSpentChunks(now);
    return job;
  }

  private Job resume(int most) {
    Job first = firstIfUnstarted();
    Job job = first != null ? first : unstarted.getFirst();
    unstarted.remove(job);
    job.place.unstarted = null;
    if (job.to - job.from > most) {
      postpone(new Job(this, job.items, job.from + most, job.to, output.reserveAfter(job.place)));
      job.to = job.from + most;
    }
    return job;
  }

  private void postpone(Job job) {
    job.place.unstarted = job;
    unstarted.addFirst(job);
  }

  /** Whether a job must be watched, since it counts as computing or could hold results back. */
  boolean canBeOverdue(Job job) {
    return job.computes || job.to - job.from > 1 || job.results.length > 1;
  }

  // Running and ending it.

  void perform(Job job) throws Exception {
    if (blocks()) {
      BlockingSections.run(
          part.function(),
          () -> {
            step.run(job);
            return true;
          });
    } else {
      step.run(job);
    }
  }

  /** Makes a running job end after its present item, and passes on the results that it has. */
  void markOverdue(Job job) {
    job.overdue = true;
    int count = job.resultCount;
    if (count > 0) {
      Chunk early = job.place;
      job.place = output.reserveAfter(early);
      output.fill(early, job.results, 0, count);
      job.resultsPassedOn = count;
      held++;
    }
  }

  void end(Job job, long now) {
    running--;
    if (job.hasWorkLeft()) {
      Job rest = new Job(this, job.items, job.from, job.to, output.reserveAfter(job.place));
      rest.open = job.open;
      postpone(rest);
    }
    int count = job.resultCount;
    ChunkPace.Sample sample =
        new ChunkPace.Sample(Math.max(job.itemsBegun, count), job.startedAt, now - job.startedAt);
    pace.jobEnded(sample);
    job.place.sample = sample;
    output.fill(job.place, job.results, job.resultsPassedOn, count);
    dropSpentChunks(now);
  }

  private void dropSpentChunks(long now) {
    for (Chunk spent = output.pollSpent(); spent != null; spent = output.pollSpent()) {
      held--;
      if (spent.sample != null) {
        pace.resultsTaken(spent.sample, now);
      }
    }
  }

  /** Lets go of streams and timers, once the workers of a run that has failed are gone. */
  void abandon(Throwable reason) {
    step.close();
    unstarted.forEach(job -> job.abandon(reason));
  }
}
