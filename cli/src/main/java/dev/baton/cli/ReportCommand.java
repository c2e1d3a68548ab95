package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import dev.baton.batch.report.Report;
import java.io.IOException;
import java.io.InputStream;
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
    Path page = output != null ? output : Path.of(log + ".html");
    try {
      if (Files.isRegularFile(page) && Files.size(page) > 0 && !isReport(page)) {
        throw new BatchException(page + " exists and is not a report; name another file with -o");
      }
      Files.write(page, html.getBytes(UTF_8));
    } catch (IOException e) {
      throw new BatchException("write " + page, e);
    }
    spec.commandLine().getErr().println("baton: wrote " + page);
  }

  private static boolean isReport(Path page) throws IOException {
    try (InputStream bytes = Files.newInputStream(page)) {
      return new String(bytes.readNBytes(Report.SIGNATURE.length()), UTF_8)
          .equals(Report.SIGNATURE);
    }
  }
}
