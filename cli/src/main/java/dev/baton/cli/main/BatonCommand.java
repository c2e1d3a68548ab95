package dev.baton.cli.main;

import static java.util.Objects.requireNonNullElse;

import dev.baton.cli.HelpOption;
import dev.baton.cli.attach.DumpCommand;
import dev.baton.cli.attach.TopCommand;
import dev.baton.cli.run.RunCommand;
import dev.baton.cli.topology.TopologyCommand;
import dev.baton.cli.trace.TraceCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The top-level command, which only lists the others. */
@Command(
    name = "baton",
    description = "Runs jobs on their own cores, and shows what the Baton runtime sees.",
    versionProvider = BatonCommand.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {"  baton run 'gzip -k {}' ::: *.log", "  baton run --help"},
    subcommands = {
      RunCommand.class,
      StatusCommand.class,
      ReportCommand.class,
      TopologyCommand.class,
      DumpCommand.class,
      TopCommand.class,
      TraceCommand.class,
      ClasspathCommand.class,
      CompletionCommand.class,
    })
final class BatonCommand {
  @Mixin HelpOption help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String inJar = BatonCommand.class.getPackage().getImplementationVersion();
      return new String[] {
        "baton " + requireNonNullElse(inJar, "(not packaged)") + " on Java " + Runtime.version()
      };
    }
  }
}
