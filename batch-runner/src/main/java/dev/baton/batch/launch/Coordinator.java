package dev.baton.batch.launch;

import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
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
import dev.baton.batch.journal.Journal;
import dev.baton.batch.journal.Runner;
import dev.baton.batch.output.Output;
import dev.baton.batch.slurm.Partition;
import dev.baton.batch.slurm.SlurmRun;
import dev.baton.batch.spec.Settings;
import dev.baton.resource.Topology;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the log, picks the jobs that have to run, and hands them to this machine or to Slurm. */
public final class Coordinator implements JobRunner {
  private final Settings options;

  public Coordinator(BatchOptions options) {
    this.options = Settings.of(options);
  }

  @Override
  public BatchResult run(JobGraph graph) throws InterruptedException {
    return run(Work.of(graph, options));
  }

  @Override
  public BatchResult run(JobSource source) throws InterruptedException {
    return run(Work.of(source, options));
  }

  @Override
  public void dryRun(JobGraph graph, @Nullable Topology topology) {
    dryRun(Work.of(graph, options), topology);
  }

  @Override
  public void dryRun(JobSource source, @Nullable Topology topology) {
    dryRun(Work.of(source, options), topology);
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
    run.tally.inputSize(work.size());
    if (log == null) {
      dispatch(run, site, work, null);
      return;
    }
    log.enter(work.directory());
    run.recordCounts(log, false);
    dispatch(run, site, work, log);
    run.recordCounts(log, true);
  }

  private void dispatch(Run run, Site site, Work work, @Nullable JobLog log) {
    Selection selection = new Selection(run, log == null ? null : log.history(), log);

    boolean retries = log != null && options.logMode() == LogMode.RETRY_FAILED;
    JobSource source = retries || options.shards() > 0 ? null : work.source();
    List<Ticket> tickets =
        source != null
            ? List.of()
            : log != null && retries
                ? failures(run, log.history(), log::replay)
                : work.tickets(selection);
    if (log != null && options.shards() > 0) {
      new SlurmRun(run, log).run(tickets);
      return;
    }
    Dispatcher dispatcher = new Dispatcher(run, site, new Output(options, run.console, null), log);
    if (source == null) {
      dispatcher.run(tickets);
    } else {
      dispatcher.run(() -> selection.next(source));
    }
  }

  private static List<Ticket> failures(
      Run run, History history, Consumer<Journal.Listener> journal) {
    Failures failures = new Failures();
    journal.accept(failures);
    List<Ticket> tickets = failures.tickets(history.folder(), run.console);
    run.tally.inputSize(tickets.size());
    return tickets;
  }

  private void dryRun(Work work, @Nullable Topology topology) {
    try (Run run = new Run(options, work.directory())) {
      Path log = options.log();
      History history = log == null ? null : JobLog.peek(log, work.directory());
      Selection selection = new Selection(run, history, null);
      boolean retries = options.logMode() == LogMode.RETRY_FAILED;
      Supplier<List<Ticket>> tickets =
          () ->
              retries && log != null && history != null
                  ? failures(run, history, listener -> Journal.read(Journal.beside(log), listener))
                  : work.tickets(selection);
      if (options.shards() > 0) {
        SlurmRun.show(run, Partition.of(tickets.get(), options.shards()));
        run.noteJobsNotRun();
        return;
      }
      Site site =
          topology == null
              ? Site.local(options, work.isList())
              : Site.of(topology, options, work.isList());
      work.refuseMisfits(site);
      JobSource source = work.source();
      if (source == null || retries) {
        new DryRun(run, site).show(tickets.get());
      } else {
        new DryRun(run, site).show(() -> selection.next(source));
      }
      run.noteJobsNotRun();
    }
  }
}
