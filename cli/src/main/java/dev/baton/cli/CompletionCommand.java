package dev.baton.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code baton completion}. */
@Command(
    name = "completion",
    description = "Print a script that makes Tab complete baton's options in bash and zsh.",
    footerHeading = "%nExample:%n",
    footer = "  source <(baton completion)")
final class CompletionCommand implements Runnable {
  @Spec CommandSpec spec;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Override
  public void run() {
    spec.commandLine().getOut().println(AutoComplete.bash("baton", spec.root().commandLine()));
  }
}
