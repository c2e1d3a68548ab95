package dev.baton.batch.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import dev.baton.batch.engine.Run;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.files.FileState;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.journal.Rerun;
import dev.baton.batch.journal.Runner;
import dev.baton.batch.output.Capture;
import dev.baton.batch.output.Output;
import dev.baton.batch.process.Outcome;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.process.Sink;
import dev.baton.batch.template.LateValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Brings the work of shards that have ended into the main log, and prints their jobs' output in
 * input order. If it is cut short, doing it again takes up where it left off.
 */
final class Merge implements Journal.Listener {
  private final Run run;
  private final JobLog log;
  private final Submission submission;
  private final Map<Long, Runner> runners = new HashMap<>();
  private final Map<Long, Attempt> last = new HashMap<>();
  private final Map<Long, List<Attempt>> retried = new HashMap<>();

  private Merge(Run run, JobLog log, Submission submission) {
    this.run = run;
    this.log = log;
    this.submission = submission;
  }

  /** Merges and deletes a submission, and returns each started job's last attempt, by id. */
  static Map<Long, Attempt> of(Run run, JobLog log, Submission submission) {
    return new Merge(run, log, submission).perform();
  }

  @Override
  public void runner(Runner runner) {
    runners.put(runner.id(), runner);
  }

  @Override
  public void attempt(Attempt attempt) {
    if (attempt.state() == State.RETRIED) {
      retried.computeIfAbsent(attempt.id(), unused -> new ArrayList<>()).add(attempt);
    }
    last.put(attempt.id(), attempt);
  }

  @Override
  public void files(long id, List<FileState> files) {
    last.computeIfPresent(id, (unused, attempt) -> attempt.withFiles(files));
  }

  private Map<Long, Attempt> perform() {
    List<Ticket> tickets = new ArrayList<>();
    for (String shard : submission.startedShards()) {
      submission.read(shard, this);
      tickets.addAll(Manifest.read(submission.manifest(shard)).tickets());
    }
    tickets.sort(Comparator.comparingLong(Ticket::sequence));
    Set<Long> merged = alreadyMerged();
    runners.values().forEach(log::record);
    Output output = new Output(run.options, run.console, null);
    for (Ticket ticket : tickets) {
      Attempt attempt = last.get(ticket.id());
      if (attempt != null && !merged.contains(ticket.id())) {
        output.deliver(
            ticket.sequence(),
            replay(output, ticket, attempt),
            () -> {
              Rerun rerun = Rerun.of(attempt.id(), ticket.job());
              if (rerun != null) {
                log.record(rerun);
              }
              record(attempt);
              run.announce(attempt, false);
            });
      }
    }
    relayMessages();
    log.sync();
    submission.delete();
    return last;
  }

  private Set<Long> alreadyMerged() {
    Set<Long> ids = new HashSet<>();
    log.replay(
        new Journal.Listener() {
          @Override
          public void attempt(Attempt attempt) {
            if (runners.containsKey(attempt.run()) && attempt.state().isFinished()) {
              ids.add(attempt.id());
            }
          }
        });
    return ids;
  }

  private void record(Attempt attempt) {
    Runner runner = runners.get(attempt.run());
    String host = runner == null ? JobLog.LOCAL : runner.host();
    retried.getOrDefault(attempt.id(), List.of()).forEach(earlier -> log.record(earlier, host));
    Attempt closed =
        attempt.state().isFinished()
            ? attempt
            : attempt.withOutcome(attempt.outcome().as(State.STOPPED));
    if (closed.state().isFinished() && closed.state() != State.BLOCKED) {
      // With this before it, the row is enough if the runner is killed before the last record.
      log.record(closed.withOutcome(Outcome.STARTED), host);
    }
    log.record(closed, host);
    log.history().attempt(closed);
  }

  private Capture replay(Output output, Ticket ticket, Attempt attempt) {
    if (attempt.state() == State.BLOCKED) {
      return output.nothing();
    }
    Capture capture =
        output.open(
            ticket.sequence(),
            ticket.job(),
            attempt.command(),
            // A shard's slots are not recorded.
            LateValue.fill(
                ticket.job().label(),
                late ->
                    late == LateValue.SEQUENCE
                        ? Long.toString(ticket.sequence())
                        : late == LateValue.CPUS ? Integer.toString(attempt.cpus().size()) : ""),
            loss -> {
              throw loss;
            });
    Path folder = submission.outputs().resolve(Long.toString(ticket.sequence()));
    if (attempt.state().isFinished()) {
      copy(folder.resolve("stdout"), capture.out());
    }
    if (Files.exists(folder.resolve("stderr"))) {
      copy(folder.resolve("stderr"), capture.err());
    }
    capture.complete();
    return capture;
  }

  private static void copy(Path file, Sink sink) {
    try (InputStream bytes = Files.newInputStream(file)) {
      byte[] chunk = new byte[8192];
      for (int count = bytes.read(chunk); count >= 0; count = bytes.read(chunk)) {
        sink.write(chunk, count);
      }
    } catch (IOException e) {
      throw new BatchException("read " + file, e);
    }
  }

  private void relayMessages() {
    for (String shard : submission.shardsWith(".txt")) {
      try {
        new String(Files.readAllBytes(submission.messages(shard)), UTF_8)
            .lines()
            .forEach(
                line ->
                    run.console.note("shard " + shard + ": " + line.replaceFirst("^baton: ", "")));
      } catch (IOException e) {
        throw new BatchException("read " + submission.messages(shard), e);
      }
    }
  }
}
