package dev.baton.cli.main;

import dev.baton.batch.BatchException;
import dev.baton.resource.Affinity;
import dev.baton.resource.ResourceManager;
import java.io.PrintWriter;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of the {@code baton} command. */
public final class Main {
  /** As in GNU parallel. Lower statuses count failed jobs. */
  private static final int OWN_ERROR = 255;

  private static final int BROKEN_PIPE = 128 + 13;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  static int execute(String... arguments) {
    if (arguments.length > 0 && arguments[0].equals("run")) {
      warmUp();
    }
    return commandLine().execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
  }

  /** Loads native code and reads the topology on another CPU, while this one parses options. */
  private static void warmUp() {
    Thread thread =
        new Thread("baton-warm-up") {
          @Override
          public void run() {
            ResourceManager.shared();
            Optional<String> unused = Affinity.obstacle();
          }
        };
    thread.setDaemon(true);
    thread.start();
  }

  static CommandLine commandLine() {
    CommandLine baton =
        new CommandLine(new BatonCommand())
            .setExpandAtFiles(false)
            .setOverwrittenOptionsAllowed(true)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((error, arguments) -> refuse(error))
            .setExecutionExceptionHandler((error, command, parsed) -> explain(error, command));
    // Options after the first word of a job's command are that command's.
    baton.getSubcommands().getOrDefault("run", baton).setStopAtPositional(true);
    return baton;
  }

  private static int refuse(ParameterException error) {
    PrintWriter err = error.getCommandLine().getErr();
    err.println("baton: " + error.getMessage());
    UnmatchedArgumentException.printSuggestions(error, err);
    err.println("Try '" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return OWN_ERROR;
  }

  private static int explain(Exception error, CommandLine command) {
    if (!(error instanceof BatchException)) {
      error.printStackTrace(command.getErr());
    } else if (error.getCause() != null && "Broken pipe".equals(error.getCause().getMessage())) {
      // The reader has what it wanted, as with "| head".
      return BROKEN_PIPE;
    } else {
      command.getErr().println("baton: " + error.getMessage());
    }
    return OWN_ERROR;
  }
}
