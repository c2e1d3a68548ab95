package dev.baton.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import dev.baton.batch.report.Report;
import dev.baton.batch.system.FileNames;
import dev.baton.cli.HelpOption;
import dev.baton.cli.OutputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code baton report}. */
@Command(
    name = "report",
    description = "Write an HTML page about a run: timeline, utilisation, slow and failed jobs.",
    footerHeading = "%nExample:%n",
    footer = {
      "  baton run --joblog run.log -a jobs.txt",
      "  baton report run.log                      # writes run.log.html"
    })
final class ReportCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The job log.")
  Path log = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PAGE",
      description = "Where to write the page (default: FILE.html).")
  @Nullable Path output;

  @Mixin HelpOption help;

  @Override
  public void run() {
    String html = Report.render(log);
    Path page = output != null ? output : FileNames.withSuffix(log, ".html");
    try {
      OutputFiles.refuseForeign(page, Report.SIGNATURE, "report");
      Files.write(page, html.getBytes(UTF_8));
    } catch (IOException e) {
      throw new BatchException("write " + page, e);
    }
    spec.commandLine().getErr().println("baton: wrote " + page);
  }
}
