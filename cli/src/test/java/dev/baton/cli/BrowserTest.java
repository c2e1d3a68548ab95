package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Looks at the report as Chromium has parsed it. */
@Tag("external")
class BrowserTest {
  @Test
  void markupInNamesStaysText(@TempDir Path folder) throws Exception {
    String script =
        """
        cat > plan.toml <<'END'
        jobs.'</title></svg><img src=x onerror="document.title=1">'.command = "exit 3 # <script>x()</script>"
        jobs.fine.command = "sleep 0.1"
        END
        baton run --plan plan.toml --joblog log 2> err; baton report log
        [ "$EUID" = 0 ] && sandbox=--no-sandbox
        chromium --headless $sandbox --disable-gpu --disable-quic --no-first-run --disable-sync \\
          --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \\
          --dump-dom "file://$PWD/log.html" 2>/dev/null
        """;
    assertThat(new Terminal(folder).run(script))
        .contains("<rect class=\"failed\"", "<rect class=\"succeeded\"", "Slowest jobs")
        .contains("<b>&lt;/title&gt;&lt;/svg&gt;&lt;img src=x onerror=\"document.title=1\"&gt;</b>")
        .doesNotContain("<img", "<script");
  }
}
