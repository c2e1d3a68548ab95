package dev.baton.batch.launch;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import dev.baton.batch.JobSource;
import dev.baton.batch.engine.Selection;
import dev.baton.batch.engine.Site;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.input.ListJobs;
import dev.baton.batch.input.PipeJobs;
import dev.baton.batch.spec.Graph;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.system.FileNames;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * What a run is given: a graph, or else a source of independent jobs.
 *
 * @param isList whether the jobs came as a list, even if their files have made a graph of it
 */
record Work(@Nullable Graph graph, @Nullable JobSource source, boolean isList) {
  static Work of(JobGraph jobs, Settings options) {
    if (options.logMode() == LogMode.RETRY_FAILED) {
      throw new BatchException("--retry-failed is for lists; give a plan --resume-failed");
    }
    Graph graph = Graph.of(jobs);
    // A mistyped name must be refused before the log is touched.
    graph.find(options.only(), "--only");
    graph.find(options.force(), "--force");
    return new Work(graph, null, false);
  }

  /**
   * Reading the whole source comes first, while there is nothing that Ctrl-C would have to wait
   * for.
   */
  static Work of(JobSource source, Settings options) {
    if (!options.only().isEmpty() || !options.force().isEmpty()) {
      throw new BatchException("--only and --force name the steps of a plan, and a list has none");
    } else if (options.logMode() == LogMode.RETRY_FAILED) {
      if (FileNames.sizeOf(Objects.requireNonNull(options.log())) == 0) {
        throw new BatchException(
            "--retry-failed needs an earlier run's log, and there is none at " + options.log());
      }
      return new Work(null, () -> null, true);
    } else if (source instanceof PipeJobs && options.shards() > 0) {
      throw new BatchException("--pipe and --pipepart cannot go with --slurm");
    } else if (source instanceof PipeJobs && options.halt().percent()) {
      throw new BatchException(
          "the number of blocks is not known in advance; give --halt a count, not a percentage");
    } else if (source instanceof ListJobs list && list.declaresInputs()) {
      return new Work(Graph.ofList(readWhole(source)), null, true);
    } else if (options.shards() > 0) {
      Queue<Job> jobs = new ArrayDeque<>(readWhole(source));
      return new Work(null, jobs::poll, true);
    }
    return new Work(null, source, true);
  }

  private static List<Job> readWhole(JobSource source) {
    List<Job> jobs = new ArrayList<>();
    for (Job job = source.next(); job != null; job = source.next()) {
      jobs.add(job);
    }
    return jobs;
  }

  Path directory() {
    return graph == null ? Path.of("") : graph.directory();
  }

  long size() {
    return source == null ? Objects.requireNonNull(graph).specs().size() : source.size();
  }

  /** The jobs that can be checked before anything starts; a list's are all like the blank one. */
  List<JobSpec> jobsKnown() {
    return graph == null || isList
        ? List.of(JobSpec.of(Job.verbatim("", "").build()))
        : graph.specs();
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
