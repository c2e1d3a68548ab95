package dev.baton.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import dev.baton.batch.system.Arguments;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.system.StandardStreams;
import dev.baton.resource.Affinity;
import dev.baton.resource.ResourceManager;
import java.io.FileDescriptor;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of the {@code baton} command. */
public final class Main {
  /** As in GNU parallel. Lower statuses count failed jobs. */
  private static final int OWN_ERROR = 255;

  private static final int BROKEN_PIPE = 128 + 13;

  private Main() {}

  public static void main(String[] arguments) {
    // Outside Linux OSHI loads SLF4J, which would warn that this program has no logger.
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    System.setIn(StandardStreams.input());
    System.setOut(new PrintStream(StandardStreams.output(FileDescriptor.out), true, UTF_8));
    System.setErr(new PrintStream(StandardStreams.output(FileDescriptor.err), true, UTF_8));
    int status;
    try {
      status = execute(Arguments.exact(arguments));
    } catch (RuntimeException | Error e) {
      // The JVM's own status, 1, would read as one failed job.
      e.printStackTrace();
      status = OWN_ERROR;
    }
    System.exit(status);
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
            ResourceManager.shared().topology();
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
            .registerConverter(Path.class, FileNames::path)
            .setOverwrittenOptionsAllowed(true)
            .setOut(new PrintWriter(System.out, true, UTF_8))
            .setErr(new PrintWriter(System.err, true, UTF_8))
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((error, arguments) -> refuse(error))
            .setExecutionExceptionHandler((error, command, parsed) -> explain(error, command));
    // Options after the first word of a job's command are that command's.
    baton.getSubcommands().getOrDefault("run", baton).setStopAtPositional(true);
    return baton;
  }

  private static int refuse(ParameterException error) {
    PrintWriter err = error.getCommandLine().getErr();
    CommandSpec command = error.getCommandLine().getCommandSpec();
    String unsupported =
        error instanceof UnmatchedArgumentException unknown
                && command.name().equals("run")
                && !unknown.getUnmatched().isEmpty()
            ? GnuOptions.explain(
                unknown.getUnmatched().get(0).split(" ", -1)[0], command.optionsMap().keySet())
            : null;
    err.println("baton: " + (unsupported != null ? unsupported : error.getMessage()));
    if (unsupported == null) {
      UnmatchedArgumentException.printSuggestions(error, err);
    }
    err.println("Try '" + command.qualifiedName() + " --help'.");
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
