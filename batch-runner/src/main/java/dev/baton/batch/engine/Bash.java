package dev.baton.batch.engine;

import dev.baton.batch.BatchException;
import dev.baton.batch.output.Capture;
import dev.baton.batch.output.Output;
import dev.baton.batch.process.Child;
import dev.baton.batch.process.Descriptors;
import dev.baton.batch.process.Feed;
import dev.baton.batch.process.JobMark;
import dev.baton.batch.process.ProcessTable;
import dev.baton.batch.process.Sentinel;
import dev.baton.batch.process.Spawner;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Starts a run's commands under bash, and has them ended if the runner is killed. */
final class Bash implements AutoCloseable {
  /** A job's three pipes and two files, and the ends that it takes with it. */
  private static final int DESCRIPTORS_PER_JOB = 8;

  private static final int OTHER_DESCRIPTORS = 100;

  private final Run run;
  private final List<String> program = new ArrayList<>();
  private final String firstStep;
  private final Sentinel sentinel;
  private final DirectStart direct = new DirectStart();
  private final ThreadLocal<Spawner> spawners = ThreadLocal.withInitial(Spawner::create);

  Bash(Run run, Site site) {
    this.run = run;
    Settings options = run.options;
    String bash = Spawner.locate("bash");
    Integer nice = options.nice();
    if (nice != null) {
      Collections.addAll(
          program,
          Spawner.locate("nice"),
          "-n",
          Integer.toString(nice - ProcessTable.ownNiceness()));
    }
    // Debian's bash reads .bashrc if it thinks that ssh started it, unless told --norc.
    Collections.addAll(program, bash, "--norc", options.pipefail() ? "-o" : "+o", "pipefail");
    int jobs = options.slots() > 0 ? options.slots() : site.machine().cpuLimit();
    firstStep =
        Descriptors.restoreLimit(
            OTHER_DESCRIPTORS
                + DESCRIPTORS_PER_JOB * jobs
                + (options.keepOrder() ? Output.MOST_HELD_FILES : 0));
    sentinel = Sentinel.post(bash, options.grace());
  }

  /** Starts a job in a slot, which {@link #forget} must be told of afterwards. */
  ProcessBody start(Ticket ticket, int slot, Invocation invocation, Capture capture)
      throws IOException {
    StringBuilder script = new StringBuilder(firstStep);
    Path directory = run.directory.resolve(ticket.job().directory());
    if (!directory.toString().isEmpty()) {
      if (run.options.makesDirectories() && !Files.isDirectory(directory)) {
        try {
          Files.createDirectories(directory);
        } catch (IOException e) {
          throw new IOException(
              new BatchException("make the folder " + directory, e).getMessage(), e);
        }
      }
      String path = FileNames.text(FileNames.canonical(Path.of("")).resolve(directory));
      script.append("cd ").append(Shell.quoted(path)).append(" || exit; ");
    }
    JobMark mark = new JobMark(run.id, ticket.id());
    invocation.variables().put(mark.variable(), mark.value());
    Spawner spawner = spawners.get();
    Feed feed = ticket.job().feed();
    sentinel.expect(slot, mark);
    boolean plain =
        script.isEmpty() && run.options.nice() == null && ticket.job().environment().isEmpty();
    Child child = plain ? direct.tryStart(spawner, invocation, feed) : null;
    if (child == null) {
      List<String> arguments = new ArrayList<>(program);
      // Otherwise only the last line could fail the job.
      arguments.add(Shell.hasSeveralLines(invocation.command()) ? "-ec" : "-c");
      Collections.addAll(arguments, "--", script.append(invocation.command()).toString());
      child = spawner.spawn(arguments.get(0), arguments, invocation.variables(), feed);
    }
    sentinel.watch(slot, child.pid());
    return new ProcessBody(run, child, mark, capture);
  }

  void forget(int slot) {
    sentinel.forget(slot);
  }

  @Override
  public void close() {
    sentinel.close();
  }
}
