package dev.baton.batch.output;

import dev.baton.batch.BatchException;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.system.Spool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings each job's output to the user, whole and, if asked, in order. */
public final class Output {
  private static final int MOST_HELD_JOBS = 20_000;
  public static final int MOST_HELD_FILES = 500;

  private record Delivery(Capture capture, Runnable then) {}

  private final Settings options;
  private final Console console;
  private final @Nullable Path storeFolder;
  private final Spool.Store store;

  /** With {@code -k}, the jobs still to be printed; null until a job has ended. Its own lock. */
  private final TreeMap<Long, @Nullable Delivery> turns = new TreeMap<>();

  private final Object printing = new Object();
  private int held;

  /**
   * Prints to the console.
   *
   * @param storeFolder if not null, nothing is printed: each job's output goes to a folder in this
   *     one that is named by its sequence number
   */
  public Output(Settings options, Console console, @Nullable Path storeFolder) {
    this.options = options;
    this.console = console;
    this.storeFolder = storeFolder;
    store = new Spool.Store(options.temporaryFolder(), "a job's output", 1 << 18, 16 << 20);
  }

  /** Announces a job. Later jobs wait for it until it is delivered or withdrawn. */
  public void expect(long sequence) {
    if (options.keepOrder()) {
      synchronized (turns) {
        turns.put(sequence, null);
      }
    }
  }

  /** Starts to collect an attempt's output. */
  public Capture open(
      long sequence, JobSpec job, String command, String tag, Consumer<BatchException> onLoss) {
    boolean tags = options.tag() || job.tag() != null;
    Capture capture =
        new Capture(
            new Capture.Route(
                storeFolder == null && options.results() == null ? console : null,
                tags ? tag + "\t" : "",
                () -> options.printsLive() && isTurnOf(sequence),
                tags || !options.ungrouped(),
                prepareFolder(sequence, job),
                onLoss),
            store);
    if (options.commandsToErr()) {
      console.echo(command);
    }
    if (options.commandsToOut()) {
      capture.startWith(command);
    }
    return capture;
  }

  /** The output of a job that never started. It leaves the job's earlier results as they are. */
  public Capture nothing() {
    return new Capture(new Capture.Route(null, "", () -> false, true, null, loss -> {}), store);
  }

  private @Nullable Path prepareFolder(long sequence, JobSpec job) {
    Path results = options.results();
    Path folder =
        storeFolder != null
            ? storeFolder.resolve(Long.toString(sequence))
            : results == null ? null : ResultFolder.of(results, job, sequence);
    try {
      if (folder != null) {
        ResultFolder.claim(folder, sequence);
      }
      return folder;
    } catch (IOException e) {
      throw new BatchException("write results to " + folder, e);
    }
  }

  private boolean isTurnOf(long sequence) {
    synchronized (turns) {
      return turns.isEmpty() || turns.firstKey() == sequence;
    }
  }

  /**
   * Prints a job's output when its turn comes, and only then runs {@code then}. So a job is not
   * recorded as finished while a crash could still lose what it wrote.
   */
  public void deliver(long sequence, Capture capture, Runnable then) {
    if (capture.isEmpty()) {
      then.run();
      withdraw(sequence);
    } else if (!options.keepOrder()) {
      print(new Delivery(capture, then));
    } else {
      synchronized (turns) {
        turns.put(sequence, new Delivery(capture, then));
        held++;
      }
      printDue(false);
    }
  }

  /** Lets later jobs pass one that will print nothing. */
  public void withdraw(long sequence) {
    if (options.keepOrder()) {
      synchronized (turns) {
        turns.remove(sequence);
      }
      printDue(false);
    }
  }

  /** Whether so much waits behind a slow job that no more should start. */
  public boolean isCongested() {
    synchronized (turns) {
      return held >= MOST_HELD_JOBS || (held > 0 && store.openFiles() >= MOST_HELD_FILES);
    }
  }

  /** Prints what still waits behind jobs that never ran. */
  public void finish() {
    printDue(true);
  }

  private void printDue(boolean passGaps) {
    synchronized (printing) {
      for (long due = firstDue(passGaps); due > 0; due = firstDue(passGaps)) {
        Delivery delivery;
        synchronized (turns) {
          delivery = Objects.requireNonNull(turns.get(due));
        }
        try {
          print(delivery);
        } finally {
          // Only now may the next job print live lines.
          synchronized (turns) {
            turns.remove(due);
            held--;
          }
        }
      }
    }
  }

  /** The sequence number of the job to print next, or 0. */
  private long firstDue(boolean passGaps) {
    synchronized (turns) {
      while (passGaps && !turns.isEmpty() && turns.firstEntry().getValue() == null) {
        turns.pollFirstEntry();
      }
      Map.Entry<Long, @Nullable Delivery> first = turns.firstEntry();
      return first == null || first.getValue() == null ? 0 : first.getKey();
    }
  }

  private void print(Delivery delivery) {
    try {
      delivery.capture().print(console);
    } finally {
      delivery.capture().drop();
    }
    delivery.then().run();
  }
}
