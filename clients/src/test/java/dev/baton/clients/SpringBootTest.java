package dev.baton.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs {@link WordService} as a process of its own. */
class SpringBootTest {
  private static final int ENDED_BY_SIGTERM = 128 + 15;

  private final StringBuilder log = new StringBuilder();
  private Process service;
  private BufferedReader output;

  @BeforeEach
  void start() throws IOException {
    service =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                WordService.class.getName(),
                "--server.port=0",
                "--logging.pattern.console=%level [%thread] %message%n")
            .redirectErrorStream(true)
            .start();
    output = service.inputReader(UTF_8);
  }

  @AfterEach
  void stop() {
    service.destroyForcibly();
  }

  @Test
  void sigtermLetsARequestAndItsBackgroundWorkFinish() throws Exception {
    int port = Integer.parseInt(awaitLog("Tomcat started on port (\\d+)").group(1));
    awaitLog("\\[scheduled-worker-\\d+] 0 words so far");

    try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
      // The request stays in flight for as long as the end of its body is held back.
      OutputStream request = client.getOutputStream();
      String head =
          "POST /words HTTP/1.0\r\nContent-Type: text/plain\r\nContent-Length: 13\r\n\r\n";
      request.write((head + "one two\n").getBytes(UTF_8));
      awaitLog("\\[web-worker-\\d+] Receiving a text");

      assertThat(service.toHandle().destroy()).isTrue(); // Process.destroy would close the output.
      awaitLog("Commencing graceful shutdown");
      request.write("three".getBytes(UTF_8));

      assertThat(new String(client.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 200")
          .endsWith("\r\n\r\n3");
    }

    output.lines().forEach(line -> log.append(line).append('\n'));
    assertThat(service.waitFor()).isEqualTo(ENDED_BY_SIGTERM);
    assertThat(log)
        .contains("Graceful shutdown complete")
        .containsPattern("\\[async-worker-\\d+] Stored a total of 3");
    assertThat(log.toString().lines()).allMatch(line -> line.startsWith("INFO "));
  }

  private Matcher awaitLog(String regex) throws IOException {
    while (true) {
      Matcher matcher = Pattern.compile(regex).matcher(log);
      if (matcher.find()) {
        return matcher;
      }
      String line = output.readLine();
      assertThat(line).as("A line with %s, after%n%s", regex, log).isNotNull();
      log.append(line).append('\n');
    }
  }
}
