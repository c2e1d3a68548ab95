import com.sun.net.httpserver.HttpServer;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.usermode.VirtualThreads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;

/**
 * A server with a virtual thread for each request and a schedule group for each tenant. One tenant
 * floods it, and the other is answered without waiting for that backlog.
 */
public class TwoTenants {
  private static final int FLOOD = 200;

  public static void main(String[] args) throws Exception {
    Optional<String> obstacle = VirtualThreads.obstacle();
    if (obstacle.isPresent()) {
      System.out.println(obstacle.get());
      return;
    }
    SchedulerPolicy policy =
        SchedulerPolicy.builder()
            .kind(SchedulerKind.USER_MODE)
            .protocol(SchedulingProtocol.FAIR) // Groups take turns.
            .maxConcurrency(2)
            .build();
    try (Scheduler scheduler = Scheduler.create(policy)) {
      HttpServer noisy = serve(scheduler, "noisy", () -> compute(25));
      HttpServer quiet = serve(scheduler, "quiet", () -> {});
      try {
        visit(noisy, quiet);
      } finally {
        noisy.stop(0);
        quiet.stop(0);
      }
    }
  }

  static HttpServer serve(Scheduler scheduler, String tenant, Runnable work) throws IOException {
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0), FLOOD);
    ThreadFactory threads = VirtualThreads.factory(scheduler.createGroup(tenant));
    server.setExecutor(request -> threads.newThread(request).start());
    server.createContext(
        "/",
        exchange -> {
          work.run();
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  static void visit(HttpServer noisy, HttpServer quiet) {
    HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    get(client, quiet).join(); // Loads the classes.
    List<CompletableFuture<?>> flood =
        Stream.<CompletableFuture<?>>generate(() -> get(client, noisy)).limit(FLOOD).toList();
    flood.get(FLOOD / 5).join(); // By now the rest have queued up.

    long start = System.nanoTime();
    get(client, quiet).join();
    long millis = (System.nanoTime() - start) / 1_000_000;
    long waiting = flood.stream().filter(response -> !response.isDone()).count();
    System.out.printf("quiet: answered in %d ms, ahead of %d noisy requests%n", millis, waiting);
    flood.forEach(CompletableFuture::join);
    if (waiting < 10) {
      throw new AssertionError("The quiet tenant waited for the flood");
    }
  }

  static CompletableFuture<?> get(HttpClient client, HttpServer server) {
    URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    return client.sendAsync(
        HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.discarding());
  }

  static void compute(long millis) {
    long end = System.nanoTime() + millis * 1_000_000;
    while (System.nanoTime() - end < 0) {
      Thread.onSpinWait();
    }
  }
}
