package dev.baton.cli.run;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchRunner;
import dev.baton.batch.JobGraph;
import dev.baton.batch.JobSource;
import dev.baton.batch.sharing.Enclosure;
import dev.baton.cli.HelpOption;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code baton run}. */
@Command(
    name = "run",
    description = "Run jobs in parallel, each on its own CPUs and near its memory.",
    customSynopsis = {
      "baton run [OPTIONS] [COMMAND] [::: VALUE... | :::: FILE...]...",
      "       baton run [OPTIONS] --plan FILE"
    },
    sortOptions = false,
    footer = {
      "%nPlaceholders:",
      "  {} the value     {.} without extension   {/} file name   {//} its folder",
      "  {/.} both        {2} or {name} a column  {#} job number  {%%} slot number",
      "  {cpus} the job's CPU count   {node} its NUMA node   {{}} the braces alone",
      "  {-1} the last column   {2/.} a column with one of the endings above",
      "%nExamples:",
      "  baton run 'gzip -k {}' ::: *.log",
      "  baton run -a jobs.txt --joblog run.log --resume",
      "  find . -name '*.bam' -print0 | baton run -0 --cpus 4 'samtools index -@{cpus}'",
      "  baton run --csv --header : 'align {reads} > {sample}.sam' :::: samples.csv",
      "  zcat big.gz | baton run -k --pipe --block 10M 'grep -c error'",
      "  baton run --plan jobs.toml --slurm 20 --sbatch=--time=4:00:00",
      "%nExit status: the number of failed jobs, up to 101; 255 for Baton's own errors."
    })
public final class RunCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "COMMAND",
      description =
          "A bash command with placeholders. Without one, each value is a command. Values follow ::: or come from files or stdin.")
  List<String> words = new ArrayList<>();

  @Option(names = "--plan", paramLabel = "FILE", description = "Run the jobs of a TOML plan.")
  @Nullable Path plan;

  @Mixin InputOptions input;
  @Mixin PlacementOptions placement;
  @Mixin ControlOptions control;

  @Option(
      names = {"--dry-run", "--dryrun"},
      description = "Show each command, where it would run, and why.")
  boolean dryRun;

  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "With --dry-run: plan for the machine whose /sys is copied to DIR/sys.")
  @Nullable Path root;

  @Mixin HelpOption help;

  @Override
  public Integer call() throws InterruptedException {
    refuseContradictions();
    Topology other = root == null ? null : read(root);
    BatchOptions.Builder options = BatchOptions.builder();
    IntSupplier cpuCount =
        () ->
            other != null
                ? other.cpus().size()
                : Math.min(ResourceManager.shared().budget().count(), Enclosure.cpuLimit());
    placement.applyTo(options, cpuCount);
    options.makesDirectories(input.directory != null);
    control.applyTo(options);
    BatchRunner runner = new BatchRunner(options.build());
    if (!dryRun) {
      return (plan == null ? runner.run(list(cpuCount)) : runner.run(JobGraph.read(plan)))
          .exitStatus();
    } else if (plan == null) {
      runner.dryRun(list(cpuCount), other);
    } else {
      runner.dryRun(JobGraph.read(plan), other);
    }
    return 0;
  }

  private JobSource list(IntSupplier cpuCount) {
    return control.retryFailed
        ? () -> null
        : input.jobs(
            words,
            control.logFile(),
            control.temporaryFolder,
            () -> placement.jobsAtOnce(cpuCount));
  }

  private void refuseContradictions() {
    if (plan != null && (!words.isEmpty() || input.isUsed())) {
      throw new BatchException("a plan names its own commands and tables; give --plan alone");
    } else if (root != null && !dryRun) {
      throw new BatchException("--root describes another machine, so it needs --dry-run");
    }
  }

  private static Topology read(Path root) {
    try {
      return Topology.read(root);
    } catch (IOException e) {
      throw new BatchException("read a machine from " + root, e);
    }
  }
}
