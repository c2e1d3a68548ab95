package dev.baton.batch;

import dev.baton.batch.spec.Halt;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.units.Quantities;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a {@link BatchRunner} works. Immutable. The {@link Builder} explains each setting. */
public sealed interface BatchOptions permits Settings {
  /** How jobs are laid over the machine. */
  enum Layout {
    /** Fill one node before the next, and give a job whole cores. */
    COMPACT,
    /** Take the emptiest node, and put a job's CPUs on different cores. */
    SPREAD
  }

  /** A job's memory policy, over the nodes that it was given. */
  enum MemoryMode {
    /** Use other nodes when these are full. */
    PREFERRED,
    /** Use no other node, even if that gets the job killed. */
    BIND,
    /** Alternate between the nodes page by page. */
    INTERLEAVE
  }

  /** What to do with a job log that exists. */
  enum LogMode {
    /** Refuse it. */
    CREATE,
    /** Start it again. A file that is not a job log is still refused. */
    OVERWRITE,
    /** Add to it, and run every job. */
    APPEND,
    /** Add to it, and run the jobs that have not finished. */
    RESUME,
    /** Add to it, and run the jobs that have not succeeded. */
    RESUME_FAILED
  }

  /** Returns a builder that holds the defaults. */
  static Builder builder() {
    return new Builder();
  }

  /** Collects the settings; each starts at the default of {@code baton run}. */
  final class Builder {
    private int slots;
    private int cpus;
    private long memory;
    private Layout layout = Layout.COMPACT;
    private boolean smt = true;
    private MemoryMode memoryMode = MemoryMode.PREFERRED;
    private int attempts = 1;
    private @Nullable Duration timeout;
    private Duration grace = Duration.ofSeconds(5);
    private Halt halt = Halt.NEVER;
    private boolean pipefail = true;
    private boolean threadVariables = true;
    private boolean keepOrder;
    private boolean tag;
    private boolean lineBuffer;
    private @Nullable Path results;
    private @Nullable Path log;
    private LogMode logMode = LogMode.CREATE;
    private int shards;
    private List<String> sbatchOptions = List.of();
    private boolean progress;
    private OutputStream out = new FileOutputStream(FileDescriptor.out);
    private OutputStream err = new FileOutputStream(FileDescriptor.err);

    private Builder() {}

    /** The most jobs at once, or 0 for as many as fit. Above the CPU count, jobs share CPUs. */
    public Builder slots(int slots) {
      this.slots = (int) Quantities.atLeast(0, slots, "jobs");
      return this;
    }

    /** CPUs for a job that names none. With 0 it gets one or, in a list, an even share per slot. */
    public Builder cpus(int cpus) {
      this.cpus = (int) Quantities.atLeast(0, cpus, "cpus");
      return this;
    }

    /** Bytes for a job that names none, or 0 to admit it without counting. */
    public Builder memory(long memory) {
      this.memory = Quantities.atLeast(0, memory, "memory");
      return this;
    }

    /** How jobs are laid over nodes and cores. */
    public Builder layout(Layout layout) {
      this.layout = layout;
      return this;
    }

    /** Whether a core's second hardware thread is used. */
    public Builder smt(boolean smt) {
      this.smt = smt;
      return this;
    }

    /** How a job's memory is tied to its nodes. */
    public Builder memoryMode(MemoryMode memoryMode) {
      this.memoryMode = memoryMode;
      return this;
    }

    /** How often a job that names no number may be tried in all. */
    public Builder attempts(int attempts) {
      this.attempts = (int) Quantities.atLeast(1, attempts, "retries");
      return this;
    }

    /** The time limit of a job that names none. */
    public Builder timeout(@Nullable Duration timeout) {
      this.timeout = timeout == null ? null : Quantities.positive(timeout, "timeout");
      return this;
    }

    /** How long a job has between TERM and KILL. */
    public Builder grace(Duration grace) {
      this.grace = grace;
      return this;
    }

    /** When to give up early: {@code never}, {@code now,fail=1}, {@code soon,success=20%}. */
    public Builder halt(String rule) {
      this.halt = Halt.parse(rule);
      return this;
    }

    /** Whether a pipeline fails when any of its stages does. */
    public Builder pipefail(boolean pipefail) {
      this.pipefail = pipefail;
      return this;
    }

    /** Whether {@code OMP_NUM_THREADS} and its kin are set for each job. */
    public Builder threadVariables(boolean threadVariables) {
      this.threadVariables = threadVariables;
      return this;
    }

    /** Whether output comes in input order. */
    public Builder keepOrder(boolean keepOrder) {
      this.keepOrder = keepOrder;
      return this;
    }

    /** Whether each line of output starts with the job's name or values. */
    public Builder tag(boolean tag) {
      this.tag = tag;
      return this;
    }

    /** Whether output comes a line at a time rather than a job at a time. */
    public Builder lineBuffer(boolean lineBuffer) {
      this.lineBuffer = lineBuffer;
      return this;
    }

    /** A folder that receives each job's output, in place of the two streams. */
    public Builder results(@Nullable Path results) {
      this.results = results;
      return this;
    }

    /** The job log; the journal is kept beside it. */
    public Builder log(@Nullable Path log) {
      this.log = log;
      return this;
    }

    /** What to do with a job log that exists. */
    public Builder logMode(LogMode logMode) {
      this.logMode = logMode;
      return this;
    }

    /** The size of the Slurm array to run on, or 0 to run on this machine. */
    public Builder shards(int shards) {
      this.shards = (int) Quantities.atLeast(0, shards, "slurm");
      return this;
    }

    /** Further options for {@code sbatch}. */
    public Builder sbatchOptions(List<String> sbatchOptions) {
      this.sbatchOptions = List.copyOf(sbatchOptions);
      return this;
    }

    /** Whether the error stream gets a progress bar and a summary. */
    public Builder progress(boolean progress) {
      this.progress = progress;
      return this;
    }

    /** Where the jobs' standard output goes. */
    public Builder out(OutputStream out) {
      this.out = out;
      return this;
    }

    /** Where the jobs' standard error and the runner's notes go. */
    public Builder err(OutputStream err) {
      this.err = err;
      return this;
    }

    /**
     * Returns the options.
     *
     * @throws BatchException if they contradict each other or pass a limit
     */
    public BatchOptions build() {
      return new Settings(
          slots,
          cpus,
          memory,
          layout,
          smt,
          memoryMode,
          attempts,
          timeout,
          grace,
          halt,
          pipefail,
          threadVariables,
          keepOrder,
          tag,
          lineBuffer,
          results,
          log,
          logMode,
          shards,
          sbatchOptions,
          progress,
          out,
          err);
    }
  }
}
