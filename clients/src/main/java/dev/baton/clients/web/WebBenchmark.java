package dev.baton.clients.web;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.baton.clients.table.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Requests a second to a {@link Shop} on Tomcat, in this JVM and over loopback. Each of sixteen
 * clients sends its next request when it has the answer to the last.
 */
@Threads(16)
@Warmup(iterations = 20, time = 1)
@Measurement(iterations = 3, time = 1)
public class WebBenchmark extends Program {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String NO_BATON = "baton.enabled=false";
  private static final String WIDE_POOL = "spring.task.execution.pool.core-size=64";

  /** The contenders. The wide ones have room for every blocking call that can be under way. */
  public enum Pool {
    BATON,
    DEFAULT,
    VIRTUAL,
    BATON_WIDE,
    WIDE;

    String[] settings() {
      return switch (this) {
        case BATON -> new String[] {};
        case DEFAULT -> new String[] {NO_BATON};
        case VIRTUAL -> new String[] {NO_BATON, "spring.threads.virtual.enabled=true"};
        case BATON_WIDE -> new String[] {WIDE_POOL};
        case WIDE -> new String[] {NO_BATON, WIDE_POOL};
      };
    }
  }

  @Param public Pool pool;

  private ConfigurableApplicationContext service;

  @Setup
  public void start() {
    service =
        new SpringApplicationBuilder(Shop.class)
            .properties(
                "server.address=" + LOOPBACK.getHostAddress(),
                "server.port=0",
                "server.tomcat.max-keep-alive-requests=-1",
                "logging.level.root=warn",
                "spring.main.banner-mode=off")
            .properties(pool.settings())
            .run();
  }

  @TearDown
  public void stop() {
    service.close();
  }

  /** Sixteen calls that return at once, so scheduling is most of the work. */
  @Benchmark
  public void brief(Client client) throws IOException {
    check(sumTo(16), client.get("/cached?items=16"));
  }

  /** Four calls that block. */
  @Benchmark
  public void blocking(Client client) throws IOException {
    check(sumTo(4), client.get("/fetched?items=4"));
  }

  /** One connection. A full HTTP client would take much of the CPU time from the service. */
  @State(Scope.Thread)
  public static class Client {
    private Socket socket;
    private BufferedReader answers;

    @Setup
    public void connect(WebBenchmark benchmark) throws IOException {
      int port =
          benchmark.service.getEnvironment().getRequiredProperty("local.server.port", int.class);
      socket = new Socket(LOOPBACK, port);
      answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
    }

    @TearDown
    public void close() throws IOException {
      socket.close();
    }

    long get(String path) throws IOException {
      String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(US_ASCII));
      String status = line();
      if (!status.startsWith("HTTP/1.1 200")) {
        throw new IOException(status);
      }
      while (!line().isEmpty()) {
        // Skips the headers.
      }
      return Long.parseLong(line());
    }

    private String line() throws IOException {
      return requireNonNull(answers.readLine(), "The service closed the connection");
    }
  }
}
