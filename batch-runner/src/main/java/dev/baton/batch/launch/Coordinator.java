package dev.baton.batch.launch;

import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import dev.baton.batch.JobRunner;
import dev.baton.batch.JobSource;
import dev.baton.batch.engine.Dispatcher;
import dev.baton.batch.engine.DryRun;
import dev.baton.batch.engine.Run;
import dev.baton.batch.engine.Selection;
import dev.baton.batch.engine.Site;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.journal.History;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.journal.Runner;
import dev.baton.batch.output.Output;
import dev.baton.batch.slurm.Partition;
import dev.baton.batch.slurm.SlurmRun;
import dev.baton.batch.spec.Graph;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.spec.Settings;
import dev.baton.resource.Topology;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Opens the log, picks the jobs that have to run, and hands them to this machine or to Slurm. */
public final class Coordinator implements JobRunner {
  private final Settings options;

  public Coordinator(BatchOptions options) {
    this.options = Settings.of(options);
  }

  @Override
  public BatchResult run(JobGraph graph) throws InterruptedException {
    return run(new Work(Graph.of(graph), null));
  }

  @Override
  public BatchResult run(JobSource source) throws InterruptedException {
    return run(new Work(null, options.shards() == 0 ? source : readWhole(source)));
  }

  /**
   * Slurm needs every job first. Until then there is nothing that Ctrl-C would have to wait for.
   */
  private static JobSource readWhole(JobSource source) {
    Queue<Job> jobs = new ArrayDeque<>();
    for (Job job = source.next(); job != null; job = source.next()) {
      jobs.add(job);
    }
    return jobs::poll;
  }

  @Override
  public void dryRun(JobGraph graph, @Nullable Topology topology) {
    dryRun(new Work(Graph.of(graph), null), topology);
  }

  @Override
  public void dryRun(JobSource source, @Nullable Topology topology) {
    dryRun(new Work(null, source), topology);
  }

  private BatchResult run(Work work) throws InterruptedException {
    try (Run run = new Run(options, work.directory())) {
      run.stopAtShutdown();
      Site site = Site.local(options, work.isList());
      if (options.shards() == 0) {
        work.refuseMisfits(site);
      } else {
        work.jobsKnown().forEach(SlurmRun::refuseUnsuitable);
      }
      Path path =
          options.log() == null && options.shards() > 0 ? SlurmRun.ownLog(run) : options.log();
      try (JobLog log = path == null ? null : openLog(run, site, path)) {
        if (!run.stop.isDone()) {
          run(run, site, work, log);
        }
      } finally {
        if (path != null && options.log() == null) {
          SlurmRun.disposeOfOwnLog(run, path);
        }
      }
      return run.conclude();
    }
  }

  private JobLog openLog(Run run, Site site, Path path) {
    JobLog log = JobLog.open(path, options.logMode(), run.terminator, run.console::note);
    try {
      SlurmRun leftovers = new SlurmRun(run, log);
      if (log.isFresh()) {
        leftovers.discardEarlier();
      }
      log.begin(Runner.here(run.id, site.machine()));
      leftovers.rejoinEarlier();
      return log;
    } catch (RuntimeException e) {
      log.close();
      throw e;
    }
  }

  private void run(Run run, Site site, Work work, @Nullable JobLog log) {
    Selection selection = select(run, log == null ? null : log.history());
    run.tally.inputSize(work.size());
    if (log != null && options.shards() > 0) {
      new SlurmRun(run, log).run(work.tickets(selection));
      return;
    }
    Dispatcher dispatcher = new Dispatcher(run, site, new Output(options, run.console, null), log);
    JobSource source = work.source();
    if (source == null) {
      dispatcher.run(work.tickets(selection));
    } else {
      dispatcher.run(() -> selection.next(source));
    }
  }

  private void dryRun(Work work, @Nullable Topology topology) {
    try (Run run = new Run(options, work.directory())) {
      Selection selection = select(run, options.log() == null ? null : JobLog.peek(options.log()));
      if (options.shards() > 0) {
        SlurmRun.show(run, Partition.of(work.tickets(selection), options.shards()));
        return;
      }
      Site site =
          topology == null
              ? Site.local(options, work.isList())
              : Site.of(topology, options, work.isList());
      work.refuseMisfits(site);
      JobSource source = work.source();
      if (source == null) {
        new DryRun(run, site).show(work.tickets(selection));
      } else {
        new DryRun(run, site).show(() -> selection.next(source));
      }
    }
  }

  private Selection select(Run run, @Nullable History history) {
    return new Selection(history, options.logMode(), run.directory, run.tally);
  }

  /** A graph or a list; the other is null. */
  private record Work(@Nullable Graph graph, @Nullable JobSource source) {
    boolean isList() {
      return graph == null;
    }

    Path directory() {
      return graph == null ? Path.of("") : graph.directory();
    }

    long size() {
      return source == null ? jobsKnown().size() : source.size();
    }

    /** The jobs that can be checked before anything starts; a list's are all like the blank one. */
    List<JobSpec> jobsKnown() {
      return graph == null ? List.of(JobSpec.of(Job.verbatim("", "").build())) : graph.specs();
    }

    void refuseMisfits(Site site) {
      jobsKnown().forEach(site::demand);
    }

    List<Ticket> tickets(Selection selection) {
      if (graph != null) {
        return selection.all(graph);
      }
      List<Ticket> tickets = new ArrayList<>();
      JobSource list = Objects.requireNonNull(source);
      for (Ticket ticket = selection.next(list); ticket != null; ticket = selection.next(list)) {
        tickets.add(ticket);
      }
      return tickets;
    }
  }
}
