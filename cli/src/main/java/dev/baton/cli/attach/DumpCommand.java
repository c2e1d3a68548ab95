package dev.baton.cli.attach;

import dev.baton.batch.BatchException;
import dev.baton.cli.HelpOption;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code baton dump}. */
@Command(
    name = "dump",
    description = "Show what the schedulers of a running JVM are doing, and what looks stuck.",
    footerHeading = "%nExample:%n",
    footer = {"  baton dump \"$(pgrep -f shop.jar)\""})
public final class DumpCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "PID", description = "A JVM of the same user.")
  long pid;

  @Mixin HelpOption help;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    try (AgentConnection connection = AgentConnection.to(pid)) {
      connection
          .ask(Agent.DUMP)
          .orElseThrow(() -> new BatchException("process " + pid + " hung up before it answered"))
          .forEach(copy -> out.print(copy.get(Agent.TEXT)));
    }
    out.flush();
  }
}
