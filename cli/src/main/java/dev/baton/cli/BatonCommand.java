package dev.baton.cli;

import dev.baton.cli.topology.TopologyCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The top-level command, which only lists the others. */
@Command(
    name = "baton",
    description = "Runs jobs on their own cores, and shows what the Baton runtime sees.",
    subcommands = {
      TopologyCommand.class,
      ClasspathCommand.class,
    })
final class BatonCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;
}
