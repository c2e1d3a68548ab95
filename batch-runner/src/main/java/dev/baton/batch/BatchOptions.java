package dev.baton.batch;

import dev.baton.batch.spec.Settings;
import dev.baton.batch.spec.SettingsBuilder;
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
    RESUME_FAILED,
    /** Add to it, and run its commands that have not succeeded, in place of the given source. */
    RETRY_FAILED
  }

  /** Returns a builder that holds the defaults. */
  static Builder builder() {
    return new SettingsBuilder();
  }

  /** Collects the settings; each starts at the default of {@code baton run}. */
  abstract class Builder {
    /** For Baton's own implementation. Programs get a builder from {@link BatchOptions#builder}. */
    protected Builder() {}

    /** The most jobs at once, or 0 for as many as fit. Above the CPU count, jobs share CPUs. */
    public abstract Builder slots(int slots);

    /** CPUs for a job that names none. With 0 it gets one or, in a list, an even share per slot. */
    public abstract Builder cpus(int cpus);

    /** Bytes for a job that names none, or 0 to admit it without counting. */
    public abstract Builder memory(long memory);

    /** How jobs are laid over nodes and cores. */
    public abstract Builder layout(Layout layout);

    /** Whether a core's second hardware thread is used. */
    public abstract Builder smt(boolean smt);

    /** How a job's memory is tied to its nodes. */
    public abstract Builder memoryMode(MemoryMode memoryMode);

    /** How often a job that names no number may be tried in all. */
    public abstract Builder attempts(int attempts);

    /** The time limit of a job that names none. */
    public abstract Builder timeout(@Nullable Duration timeout);

    /** How long a job has between TERM and KILL. */
    public abstract Builder grace(Duration grace);

    /** When to give up early: {@code never}, {@code now,fail=1}, {@code soon,success=20%}. */
    public abstract Builder halt(String rule);

    /** Whether a pipeline fails when any of its stages does. */
    public abstract Builder pipefail(boolean pipefail);

    /** Whether {@code OMP_NUM_THREADS} and its kin are set for each job. */
    public abstract Builder threadVariables(boolean threadVariables);

    /** Whether output comes in input order. */
    public abstract Builder keepOrder(boolean keepOrder);

    /** Whether each line of output starts with the job's name or values. */
    public abstract Builder tag(boolean tag);

    /** Whether output comes a line at a time rather than a job at a time. */
    public abstract Builder lineBuffer(boolean lineBuffer);

    /** A folder that receives each job's output, in place of the two streams. */
    public abstract Builder results(@Nullable Path results);

    /** The job log; the journal is kept beside it. */
    public abstract Builder log(@Nullable Path log);

    /** What to do with a job log that exists. */
    public abstract Builder logMode(LogMode logMode);

    /**
     * Runs only these jobs of a graph, and those that they come after. The name of a plan's step
     * stands for all its jobs. With no names, every job runs.
     */
    public abstract Builder only(List<String> names);

    /** Runs these jobs or steps of a graph even if their results stand, and so their dependants. */
    public abstract Builder force(List<String> names);

    /** The size of the Slurm array to run on, or 0 to run on this machine. */
    public abstract Builder shards(int shards);

    /** Further options for {@code sbatch}. */
    public abstract Builder sbatchOptions(List<String> sbatchOptions);

    /** Whether jobs are tied to their CPUs and nodes. If not, they are still counted. */
    public abstract Builder pin(boolean pin);

    /** The least time between the starts of two jobs. */
    public abstract Builder delay(Duration delay);

    /** No job starts while this many threads of the host are running; 0 for no limit. */
    public abstract Builder maxLoad(double maxLoad);

    /**
     * No job starts while the host has fewer bytes available. Below half, the youngest is ended and
     * runs again later.
     */
    public abstract Builder freeMemory(long freeMemory);

    /** The niceness of commands, or null for the runner's own. */
    public abstract Builder nice(@Nullable Integer nice);

    /** Where output waits, and the jobs' {@code TMPDIR}; null for the runner's own. */
    public abstract Builder temporaryFolder(@Nullable Path temporaryFolder);

    /** Whether a command's directory is made if it is missing. */
    public abstract Builder makesDirectories(boolean makesDirectories);

    /** Whether output is passed on as it comes, even in the middle of a line. */
    public abstract Builder ungrouped(boolean ungrouped);

    /** Whether each job's output starts with its command. */
    public abstract Builder commandsToOut(boolean commandsToOut);

    /** Whether each command is printed to the error stream as it starts. */
    public abstract Builder commandsToErr(boolean commandsToErr);

    /** Whether the error stream gets a progress bar and a summary. */
    public abstract Builder progress(boolean progress);

    /** Where the jobs' standard output goes. */
    public abstract Builder out(OutputStream out);

    /** Where the jobs' standard error and the runner's notes go. */
    public abstract Builder err(OutputStream err);

    /**
     * Returns the options.
     *
     * @throws BatchException if they contradict each other or pass a limit
     */
    public abstract BatchOptions build();
  }
}
