package dev.baton.cli;

import dev.baton.cli.run.RunCommand;
import dev.baton.cli.topology.TopologyCommand;
import dev.baton.cli.trace.TraceCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The top-level command, which only lists the others. */
@Command(
    name = "baton",
    description = "Runs jobs on their own cores, and shows what the Baton runtime sees.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {"  baton run 'gzip -k {}' ::: *.log", "  baton run --help"},
    subcommands = {
      RunCommand.class,
      ReportCommand.class,
      TopologyCommand.class,
      TraceCommand.class,
      ClasspathCommand.class,
      CompletionCommand.class,
    })
final class BatonCommand {
  @Mixin HelpOption help;
}
