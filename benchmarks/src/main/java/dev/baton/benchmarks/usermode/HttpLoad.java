package dev.baton.benchmarks.usermode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.usermode.VirtualThreads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The JDK's HTTP server on loopback under {@code wrk}. Arguments: BATON or JDK, and {@code hello}
 * for throughput or {@code tenants} for one tenant's latency during another's flood.
 */
public final class HttpLoad {
  private static final byte[] BODY = "Hello".getBytes(UTF_8);
  private static final long HEAVY_TOKENS = 1_000_000;

  private HttpLoad() {}

  public static void main(String[] args) throws Exception {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    Contender contender = Contender.valueOf(args[0]);
    switch (args[1]) {
      case "hello" -> hello(contender.create());
      case "tenants" -> {
        if (contender == Contender.JDK) {
          tenants(contender.create(), contender.create());
        } else {
          Scheduler scheduler =
              Scheduler.create(
                  SchedulerPolicy.builder()
                      .kind(SchedulerKind.USER_MODE)
                      .protocol(SchedulingProtocol.FAIR)
                      .build());
          tenants(tenant(scheduler, "noisy"), tenant(scheduler, "quiet"));
        }
      }
      default -> throw new IllegalArgumentException(args[1] + " is neither hello nor tenants");
    }
  }

  private static Executor tenant(Scheduler scheduler, String name) {
    ThreadFactory threads = VirtualThreads.factory(scheduler.createGroup(name));
    return request -> threads.newThread(request).start();
  }

  private static void hello(Executor executor) throws IOException {
    HttpServer server = serve(executor, 0);
    try {
      report(load(server, 50, 8)); // Warms up.
      System.out.print(report(load(server, 50, 10)));
    } finally {
      server.stop(0);
    }
  }

  private static void tenants(Executor noisyExecutor, Executor quietExecutor) throws IOException {
    HttpServer noisy = serve(noisyExecutor, HEAVY_TOKENS);
    HttpServer quiet = serve(quietExecutor, 0);
    try {
      report(load(quiet, 50, 3)); // Warms up.
      Process flood = load(noisy, 50, 5);
      System.out.print("Quiet: " + report(load(quiet, 1, 5)) + "Noisy: " + report(flood));
    } finally {
      noisy.stop(1);
      quiet.stop(0);
    }
  }

  private static HttpServer serve(Executor executor, long tokens) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0), 128);
    server.setExecutor(executor);
    server.createContext(
        "/",
        exchange -> {
          Blackhole.consumeCPU(tokens);
          exchange.sendResponseHeaders(200, BODY.length);
          exchange.getResponseBody().write(BODY);
          exchange.close();
        });
    server.start();
    return server;
  }

  private static Process load(HttpServer server, int connections, int seconds) throws IOException {
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    return new ProcessBuilder("wrk", "-t1", "-c" + connections, "-d" + seconds, "--latency", url)
        .redirectErrorStream(true)
        .start();
  }

  private static String report(Process wrk) throws IOException {
    return new String(wrk.getInputStream().readAllBytes(), UTF_8);
  }
}
