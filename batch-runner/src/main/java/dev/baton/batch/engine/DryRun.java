package dev.baton.batch.engine;

import dev.baton.batch.output.Console;
import dev.baton.batch.placement.Backlog;
import dev.baton.batch.placement.Placement;
import dev.baton.batch.process.Feed;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.Shell;
import dev.baton.batch.units.Quantities;
import dev.baton.resource.IdSet;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Prints each command under a comment with its place, supposing that jobs end as they started. */
public final class DryRun {
  private final Run run;
  private final Site site;
  private final Backlog<Ticket> backlog;
  private final Dependencies dependencies = new Dependencies();
  private final Queue<Backlog.Start<Ticket>> running = new ArrayDeque<>();

  public DryRun(Run run, Site site) {
    this.run = run;
    this.site = site;
    backlog = new Backlog<>(site.newPlacer());
  }

  public void show(List<Ticket> tickets) {
    tickets.stream().filter(ticket -> !dependencies.hold(ticket)).forEach(this::add);
    startWhatFits();
    while (!running.isEmpty()) {
      endOldest();
    }
  }

  public void show(Supplier<@Nullable Ticket> source) {
    for (Ticket ticket = source.get();
        ticket != null && !run.stop.isDone();
        ticket = source.get()) {
      add(ticket);
      startWhatFits();
      while (backlog.size() > 0) {
        endOldest();
      }
    }
  }

  private void add(Ticket ticket) {
    backlog.add(ticket, site.demand(ticket.job()));
  }

  private void startWhatFits() {
    for (Backlog.Start<Ticket> start = backlog.poll(); start != null; start = backlog.poll()) {
      running.add(start);
      print(start.job(), start.placement());
    }
  }

  private void endOldest() {
    Backlog.Start<Ticket> oldest = running.remove();
    backlog.release(oldest.placement());
    dependencies.succeeded(oldest.job().id(), () -> 0).forEach(this::add);
    startWhatFits();
  }

  private void print(Ticket ticket, Placement placement) {
    JobSpec job = ticket.job();
    Invocation invocation = Invocation.of(ticket, placement, site, run.options);
    StringBuilder comment = new StringBuilder("# job ").append(ticket.sequence());
    comment.append(job.name().isEmpty() ? "" : " " + job.name());
    if (run.options.pin()) {
      comment.append(": cpus ").append(IdSet.copyOf(placement.cpus()));
      comment.append(", node ").append(IdSet.copyOf(placement.nodes()));
      comment.append(", memory ").append(run.options.memoryMode().name().toLowerCase(Locale.ROOT));
      comment.append(' ').append(IdSet.copyOf(placement.memory().keySet()));
    } else {
      comment.append(": ").append(Quantities.count(placement.cpus().size(), "CPU"));
    }
    TreeSet<String> shown = new TreeSet<>(job.environment().keySet());
    shown.add("OMP_NUM_THREADS");
    for (String name : shown) {
      String value = invocation.variables().get(name);
      comment.append(value == null ? "" : ", " + name + "=" + Shell.word(value));
    }
    Path directory = run.directory.resolve(job.directory());
    comment.append(directory.toString().isEmpty() ? "" : ", in " + directory);
    Feed feed = job.feed();
    if (feed != null) {
      comment.append(", reading ").append(Quantities.count(feed.size(), "byte"));
      feed.release();
    }
    comment.append("; runs because ").append(ticket.reason());
    run.console.println(Console.printable(comment.toString()) + "\n" + invocation.command());
  }
}
