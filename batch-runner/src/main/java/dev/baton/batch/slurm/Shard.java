package dev.baton.batch.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.baton.batch.BatchException;
import dev.baton.batch.engine.Dispatcher;
import dev.baton.batch.engine.Run;
import dev.baton.batch.engine.Site;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Identities;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.journal.Runner;
import dev.baton.batch.output.Output;
import dev.baton.batch.process.Daemons;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.spec.Halt;
import dev.baton.batch.system.Arguments;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.Shell;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** The runner inside one element of a Slurm array. */
public final class Shard {
  private static final long HALT_CHECK_NANOS = 1_000_000_000;

  private Shard() {}

  /** The batch script of a stage. It starts this class with the submitter's JVM and libraries. */
  static String script(Submission submission, int stage) throws IOException {
    List<String> command = new ArrayList<>();
    command.add("-XX:+UseSerialGC");
    command.add("-XX:MaxRAMPercentage=60");
    for (String property : List.of("jna.boot.library.path", "jna.tmpdir")) {
      if (System.getProperty(property) != null) {
        command.add("-D" + property + "=" + System.getProperty(property));
      }
    }
    command.addAll(List.of("-cp", classPath(), Shard.class.getName()));
    command.addAll(List.of(FileNames.text(submission.folder()), Integer.toString(stage)));
    // Not sh: dash drops the functions that the user has exported.
    return
"""
#!/usr/bin/env bash
%s
__baton_shard() {
  local +x options=()
  __baton_prepare_jvm
  exec %s "${options[@]}" %s "$SLURM_ARRAY_TASK_ID"
}
__baton_shard
"""
        .formatted(
            preparation(),
            Shell.word(Path.of(System.getProperty("java.home"), "bin", "java").toString()),
            command.stream().map(Shell::word).collect(Collectors.joining(" ")));
  }

  private static String preparation() throws IOException {
    return Resources.toString(Resources.getResource(Shard.class, "jvm.bash"), UTF_8);
  }

  private static String classPath() {
    List<String> entries = new ArrayList<>();
    for (String property : List.of("java.class.path", "jdk.module.path")) {
      for (String entry : System.getProperty(property, "").split(File.pathSeparator, -1)) {
        if (!entry.isEmpty()) {
          entries.add(new File(entry).getAbsolutePath());
        }
      }
    }
    return String.join(File.pathSeparator, entries);
  }

  /** Takes the submission's folder, the stage, and the index in the array. */
  public static void main(String[] arguments) {
    try {
      System.exit(
          run(
                  new Submission(FileNames.path(Arguments.exact(arguments)[0])),
                  arguments[1],
                  arguments[2])
              ? 0
              : 1);
    } catch (BatchException e) {
      System.err.println("baton: " + e.getMessage());
      System.exit(255);
    }
  }

  /** Returns whether no job failed. */
  private static boolean run(Submission submission, String stage, String index) {
    String shard = stage + "-" + index;
    Manifest manifest = Manifest.read(submission.manifest(shard));
    // Its own journal counts too, because Slurm may have put this shard back in the queue.
    Map<Long, Attempt> earlier =
        submission.lastAttempts(
            submission.startedShards().stream()
                .filter(other -> other.equals(shard) || !other.startsWith(stage + "-"))
                .toList());
    List<Ticket> tickets = remaining(manifest.tickets(), earlier);
    try (Run run = Run.ofShard(manifest.options(), manifest.directory());
        JobLog log = JobLog.openShard(submission.log(shard), run.terminator, run.console::note)) {
      run.stopAtShutdown();
      Site site = Site.local(manifest.options(), false);
      log.begin(Runner.here(run.id, site.machine()));

      Output output = new Output(manifest.options(), run.console, submission.outputs());
      Dispatcher dispatcher = new Dispatcher(run, site, output, log);
      if (!manifest.options().halt().equals(Halt.NEVER)) {
        Daemons.start("baton-halt", () -> watchForHalt(submission, run, dispatcher));
      }
      // The tally is not told the shard's size: a percentage is of all shards, so it cannot judge
      // one.
      dispatcher.run(submission.isHalted() ? List.of() : withLeftovers(tickets, run, log));
      if (run.tally.hasHalted()) {
        submission.halt();
      }
      return run.tally.progress().failed() == 0;
    }
  }

  /** A shard that Slurm has put back in the queue finds what its own earlier attempts created. */
  private static List<Ticket> withLeftovers(List<Ticket> tickets, Run run, JobLog log) {
    return tickets.stream()
        .map(
            ticket ->
                ticket.with(
                    ticket
                        .ownership()
                        .with(run.disk, ticket.job().outputPaths(), log.history()::roleOf)))
        .toList();
  }

  /** Looks at intervals, because a network file system sends no word of another host's files. */
  private static void watchForHalt(Submission submission, Run run, Dispatcher dispatcher) {
    while (!submission.isHalted()) {
      LockSupport.parkNanos(HALT_CHECK_NANOS);
    }
    dispatcher.drain(run.options.halt().now());
  }

  /**
   * A job whose prerequisite in another shard has not succeeded goes on waiting, and never runs.
   */
  private static List<Ticket> remaining(List<Ticket> tickets, Map<Long, Attempt> earlier) {
    List<Ticket> remaining = new ArrayList<>();
    for (Ticket ticket : tickets) {
      long lineage = ticket.lineage();
      List<Long> waitsFor = new ArrayList<>();
      for (long id : ticket.waitsFor()) {
        Attempt prerequisite = earlier.get(id);
        if (prerequisite != null && prerequisite.state() == State.SUCCEEDED) {
          lineage += Identities.stamp(prerequisite.run(), id);
        } else {
          waitsFor.add(id);
        }
      }
      Attempt own = earlier.get(ticket.id());
      if (own == null || !own.state().isFinished()) {
        remaining.add(ticket.advanced(lineage, waitsFor));
      }
    }
    return remaining;
  }
}
