package dev.baton.cli.main;

import static java.util.stream.Collectors.joining;

import dev.baton.cli.HelpOption;
import java.io.File;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code baton classpath}. */
@Command(
    name = "classpath",
    description = "Print the class path of Baton's library modules and their dependencies.",
    footerHeading = "%nExample:%n",
    footer = "  java -cp \"$(baton classpath)\" examples/WordCount.java")
final class ClasspathCommand implements Runnable {
  @Mixin HelpOption help;

  @Override
  public void run() {
    System.out.println(
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .filter(
                entry -> !new File(entry).getName().matches("(baton-cli|picocli|jackson-core)-.*"))
            .sorted()
            .collect(joining(File.pathSeparator)));
  }
}
