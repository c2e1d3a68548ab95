package dev.baton.cli.main;

import dev.baton.cli.HelpOption;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code baton completion}. */
@Command(
    name = "completion",
    description = "Print a script that makes Tab complete baton's options in bash and zsh.",
    footerHeading = "%nExample:%n",
    footer = "  source <(baton completion)")
final class CompletionCommand implements Runnable {
  @Spec CommandSpec spec;

  @Mixin HelpOption help;

  @Override
  public void run() {
    spec.commandLine().getOut().println(AutoComplete.bash("baton", spec.root().commandLine()));
  }
}
