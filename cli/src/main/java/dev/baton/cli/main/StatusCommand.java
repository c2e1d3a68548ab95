package dev.baton.cli.main;

import dev.baton.batch.report.Status;
import dev.baton.cli.HelpOption;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code baton status}. */
@Command(
    name = "status",
    description = "Show how far a run is, what failed and why, and what its jobs used.",
    footer = {
      "%nPeak memory is that of a job's largest process or, if greater, the sampled sum over all its processes, which counts shared pages once for each. A small job that ends before it is sampled shows only an upper bound. Peak memory needs Linux.",
      "%nThe time left supposes that jobs go on finishing at the rate so far.",
      "%nExample:",
      "  baton run --joblog run.log -a jobs.txt &",
      "  baton status run.log"
    })
final class StatusCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The job log.")
  Path log = Path.of("");

  @Option(
      names = "--all",
      description = "List every running and failed job, with all that was kept of its stderr.")
  boolean all;

  @Mixin HelpOption help;

  @Override
  public void run() {
    spec.commandLine().getOut().println(String.join("\n", Status.render(log, all)));
  }
}
