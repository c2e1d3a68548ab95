package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.template.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what the troubleshooting page tells a user to, each in a JVM of its own. */
class DiagnosisTest {
  static final String JAVA =
      "%s -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp %s "
          .formatted(
              Shell.word(System.getProperty("java.home") + "/bin/java"),
              Shell.word(System.getProperty("java.class.path")));

  @TempDir Path folder;

  @Test
  void aDefaultRecordingNamesTheContendedMonitor() throws Exception {
    String script =
        JAVA
            + "-XX:StartFlightRecording:filename=app.jfr \"$PROJECT/examples/Faults.java\" contention\n"
            + "BATON_OPTS=-Xmx32m baton trace app.jfr; grep -c '\"name\":\"cores held\"' app.jfr.json";
    assertThat(new Terminal(folder).run(script))
        .containsSubsequence(
            "has no chores", "Worst contention", " at Faults.price:", "wrote app.jfr.json")
        .containsPattern("\n[1-9][0-9]*\n$");
  }

  @Test
  void aProgramThatReadsMetricsLoadsNeitherEventsNorJmx() throws Exception {
    String script =
        JAVA
            + "-Xlog:class+load:file=classes program.MetricsUser; echo status $?\n"
            + "grep -E ' (dev.baton.thread.diagnostics.MetricsCollector|[a-z.]*FlightEvents|javax.management.ObjectName) ' classes";
    assertThat(new Terminal(folder).run(script))
        .contains("100 tasks", "status 0", "MetricsCollector")
        .doesNotContain("FlightEvents", "javax.management");
  }
}
