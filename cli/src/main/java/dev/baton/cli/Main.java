package dev.baton.cli;

import picocli.CommandLine;

/** The entry point of the {@code baton} command. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new BatonCommand()).execute(arguments));
  }
}
