package dev.baton.batch.engine;

import dev.baton.batch.Job;
import dev.baton.batch.JobSource;
import dev.baton.batch.files.FileState;
import dev.baton.batch.files.Ownership;
import dev.baton.batch.journal.History;
import dev.baton.batch.journal.Identities;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.journal.Past;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.resume.Adoption;
import dev.baton.batch.resume.Situation;
import dev.baton.batch.resume.Verdict;
import dev.baton.batch.spec.Graph;
import dev.baton.batch.spec.Independence;
import dev.baton.batch.spec.JobSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the jobs, gathers the facts for each one's {@link Verdict}, and picks those that must
 * run.
 */
public final class Selection {
  private final Run run;
  private final @Nullable History history;
  private final @Nullable JobLog log;
  private final Identities identities;
  private final Independence independence = new Independence();
  private long sequence;

  /**
   * Without a history every job is picked.
   *
   * @param log receives what is learnt of the jobs that are left alone; null in a dry run
   */
  public Selection(Run run, @Nullable History history, @Nullable JobLog log) {
    this.run = run;
    this.history = history;
    this.log = log;
    identities = new Identities(history == null ? 0 : history.folder());
  }

  /** The next job of {@code source} that has to run, or null at its end. */
  public @Nullable Ticket next(JobSource source) {
    for (Job next = source.next(); next != null; next = source.next()) {
      JobSpec job = JobSpec.of(next);
      independence.check(job);
      long id = identify(job);
      Candidate candidate = new Candidate(job, id, sequence);
      Ticket ticket = candidate.judge();
      if (ticket != null) {
        return ticket;
      }
      job.releaseFeed();
    }
    return null;
  }

  /** The jobs of {@code graph} that have to run, in input order. */
  public List<Ticket> all(Graph graph) {
    List<JobSpec> jobs = graph.specs();
    BitSet wanted = graph.find(run.options.only(), "--only");
    BitSet forced = graph.find(run.options.force(), "--force");
    if (wanted.isEmpty()) {
      wanted.set(0, jobs.size());
    } else {
      wanted.or(forced);
      graph.addPrerequisites(wanted);
    }
    long[] ids = jobs.stream().mapToLong(this::identify).toArray();
    run.tally.inputSize(wanted.cardinality() + keepFailuresOutside(wanted, ids));
    long[] stamps = new long[ids.length];
    @Nullable Ticket[] tickets = new Ticket[ids.length];
    @Nullable String[] failures = new String[ids.length];
    for (int index : Arrays.stream(graph.order()).filter(wanted::get).toArray()) {
      JobSpec job = jobs.get(index);
      Candidate candidate = new Candidate(job, ids[index], index + 1L);
      candidate.forced = forced.get(index);
      candidate.superseded =
          history != null && !job.name().isEmpty() && history.isSuperseded(job.name(), ids[index]);
      candidate.others = graph.nestedOutputs(index);
      for (int earlier : graph.prerequisites(index)) {
        if (failures[earlier] != null) {
          failures[index] = failures[earlier];
        } else if (tickets[earlier] != null) {
          candidate.waitsFor.add(ids[earlier]);
          candidate.runsFirst = jobs.get(earlier).title();
        } else {
          candidate.lineage += stamps[earlier];
        }
      }
      String failure = failures[index];
      if (failure != null) {
        run.tally.skipped(job.title(), failure);
        continue;
      }
      tickets[index] = candidate.judge();
      if (tickets[index] == null && candidate.past != null) {
        stamps[index] = Identities.stamp(candidate.past.run(), ids[index]);
        failures[index] = candidate.past.state() == State.FAILED ? job.title() : null;
      }
    }
    return Arrays.stream(tickets).filter(Objects::nonNull).toList();
  }

  /**
   * Keeps the failures that {@code --only} leaves out in view, and returns their number. They do
   * not count in the exit status.
   */
  private long keepFailuresOutside(BitSet wanted, long[] ids) {
    long kept = 0;
    for (int index = 0; history != null && index < ids.length; index++) {
      Past past = wanted.get(index) ? null : history.past(ids[index]);
      if (past != null && past.state() == State.FAILED) {
        kept++;
        keep(ids[index], State.FAILED, /* owesOutputs= */ false);
      }
    }
    return kept;
  }

  /** Lets a job's earlier result stand. */
  private void keep(long id, State state, boolean owesOutputs) {
    run.tally.leftAlone(state, owesOutputs);
    if (log != null && state == State.FAILED) {
      log.recordFailureKept(run.id, id);
    }
  }

  private long identify(JobSpec job) {
    sequence++;
    return history == null ? sequence : identities.next(job);
  }

  /** One job while it is being judged. */
  private final class Candidate {
    final JobSpec job;
    final long id;
    final long number;
    final @Nullable Past past;
    final List<Long> waitsFor = new ArrayList<>();
    @Nullable String runsFirst;
    long lineage;
    boolean forced;
    boolean superseded;
    Set<String> others = Set.of();

    /** The files whose times have changed, by path. */
    private final Map<String, FileState> refreshed = new HashMap<>();

    Candidate(JobSpec job, long id, long number) {
      this.job = job;
      this.id = id;
      this.number = number;
      past = history == null ? null : history.past(id);
    }

    /** Its ticket; or null if its result stands, which is then counted. */
    @Nullable Ticket judge() {
      boolean adopts = past != null && past.files() == null;
      Past known =
          adopts
              ? Adoption.of(
                  Objects.requireNonNull(past), job, Objects.requireNonNull(history), run.disk)
              : past;
      Verdict verdict =
          Verdict.of(
              new Situation(
                  run.options.logMode(),
                  forced,
                  job,
                  number,
                  known,
                  superseded,
                  runsFirst,
                  lineage,
                  this::look));
      if (!verdict.mustRun()) {
        leaveAlone(Objects.requireNonNull(known), adopts);
        return null;
      }
      Ownership ownership = others.isEmpty() ? Ownership.NONE : new Ownership(Set.of(), others);
      if (history != null && !job.outputs().isEmpty()) {
        ownership = ownership.with(run.disk, job.outputPaths(), history::roleOf);
      }
      return new Ticket(
          number, id, job, lineage, List.copyOf(waitsFor), verdict.reason(), ownership);
    }

    private FileState look(FileState then) {
      FileState now = run.disk.compare(then);
      if (now.changed() != then.changed() || now.modified() != then.modified()) {
        refreshed.put(then.path(), now);
      }
      return now;
    }

    /**
     * New times are recorded, so that a touched or copied file is read once and not at every run.
     */
    private void leaveAlone(Past known, boolean adopted) {
      keep(id, known.state(), !job.outputs().isEmpty());
      if (log == null) {
        return;
      }
      List<FileState> files = Objects.requireNonNull(known.files());
      if (!refreshed.isEmpty() || (adopted && !files.isEmpty())) {
        List<FileState> current = new ArrayList<>(files);
        current.replaceAll(file -> refreshed.getOrDefault(file.path(), file));
        log.recordFiles(id, current);
      }
    }
  }
}
