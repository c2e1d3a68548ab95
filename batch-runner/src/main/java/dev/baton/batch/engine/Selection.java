package dev.baton.batch.engine;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.Job;
import dev.baton.batch.JobSource;
import dev.baton.batch.journal.History;
import dev.baton.batch.journal.Identities;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.spec.Graph;
import dev.baton.batch.spec.JobSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Numbers the jobs, and picks those that earlier runs have left to do. */
public final class Selection {
  private final @Nullable History history;
  private final LogMode mode;
  private final Path directory;
  private final Tally tally;
  private final Identities identities = new Identities();
  private long sequence;

  /** Without a history there is no log, and every job is picked. */
  public Selection(@Nullable History history, LogMode mode, Path directory, Tally tally) {
    this.history = history;
    this.mode = mode;
    this.directory = directory;
    this.tally = tally;
  }

  /** The next job of {@code source} that has to run, or null at its end. */
  public @Nullable Ticket next(JobSource source) {
    for (Job next = source.next(); next != null; next = source.next()) {
      JobSpec job = JobSpec.of(next);
      if (!job.after().isEmpty()) {
        throw job.refusal("comes after another, so it must be run in a JobGraph");
      }
      long id = identify(job);
      if (!isSettled(job, id, 0)) {
        return new Ticket(sequence, id, job, 0, List.of());
      }
    }
    return null;
  }

  /** The jobs of {@code graph} that have to run, in input order. */
  public List<Ticket> all(Graph graph) {
    List<JobSpec> jobs = graph.specs();
    long[] ids = jobs.stream().mapToLong(this::identify).toArray();
    @Nullable Ticket[] tickets = new Ticket[ids.length];
    @Nullable String[] failures = new String[ids.length];
    for (int index : graph.order()) {
      JobSpec job = jobs.get(index);
      List<Long> waitsFor = new ArrayList<>();
      long lineage = 0;
      for (int earlier : graph.prerequisites(index)) {
        if (failures[earlier] != null) {
          failures[index] = failures[earlier];
        } else if (tickets[earlier] != null) {
          waitsFor.add(ids[earlier]);
        } else {
          lineage += known().descent(ids[earlier]).stamp();
        }
      }
      String failure = failures[index];
      if (failure != null) {
        tally.skipped(job.name(), failure);
      } else if (!waitsFor.isEmpty() || !isSettled(job, ids[index], lineage)) {
        tickets[index] = new Ticket(index + 1L, ids[index], job, lineage, waitsFor);
      } else if (known().state(ids[index]) == State.FAILED) {
        failures[index] = job.name();
      }
    }
    return Arrays.stream(tickets).filter(Objects::nonNull).toList();
  }

  private long identify(JobSpec job) {
    sequence++;
    return history == null ? sequence : identities.next(job);
  }

  /** Whether an earlier run's result stands. If so, it is counted. */
  private boolean isSettled(JobSpec job, long id, long lineage) {
    boolean resumes = mode == LogMode.RESUME || mode == LogMode.RESUME_FAILED;
    if (history == null || !resumes || history.descent(id).lineage() != lineage) {
      return false;
    }
    State state = history.state(id);
    boolean settled =
        state == State.SUCCEEDED
            ? hasOutputs(job)
            : state == State.FAILED && mode == LogMode.RESUME;
    if (settled) {
      tally.leftAlone(state);
    }
    return settled;
  }

  private boolean hasOutputs(JobSpec job) {
    for (Path output : job.outputs()) {
      if (!Files.exists(directory.resolve(job.directory()).resolve(output))) {
        return false;
      }
    }
    return true;
  }

  private History known() {
    return Objects.requireNonNull(history);
  }
}
