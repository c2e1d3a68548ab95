import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.baton.Cancellation;
import dev.baton.DeadlineExceededException;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;

/** An HTTP service with bounded queues, whose requests each ask two backends under a deadline. */
public class SmallService {
  public static void main(String[] arguments) throws IOException {
    InetAddress loopback = InetAddress.getAllByName("127.0.0.1")[0];
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.createContext("/", SmallService::answer);

    SchedulerPolicy policy =
        SchedulerPolicy.builder()
            .name("web")
            .maxInFlight(200) // Requests in progress, blocked ones included.
            .maxQueued(1_000) // Requests that wait to begin.
            .queueTimeout(Duration.ZERO) // Any more are rejected at once.
            .closeTimeout(Duration.ofSeconds(30))
            .build();
    try (Scheduler web = Scheduler.create(policy)) {
      server.setExecutor(web);
      server.start();
      web.registerMBean();
      expect("price of tea, stock of tea", get(server, "tea"));
      expect("Try again later", web.invoke(() -> quote("unobtainium", Duration.ofMillis(50))));

      SchedulerMetrics metrics = web.metrics();
      long p99 = metrics.queueDelay().percentileNanos(99);
      System.out.println(metrics.queuedTasks() + " queued; 99% began within " + p99 + " ns");
    } finally {
      server.stop(0);
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String item = exchange.getRequestURI().getPath().substring(1);
      byte[] reply = quote(item, Duration.ofSeconds(30)).getBytes(UTF_8);
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  private static String quote(String item, Duration limit) {
    try (TaskGroup group = TaskGroup.open()) {
      group.cancelAfter(limit);
      Task<String> price = group.fork(() -> Cancellation.interruptibly(() -> ask("price", item)));
      Task<String> stock = group.fork(() -> Cancellation.interruptibly(() -> ask("stock", item)));
      group.await();
      return price.result() + ", " + stock.result();
    } catch (DeadlineExceededException late) {
      return "Try again later";
    }
  }

  /** Stands for a call to another service, which never answers about one item. */
  private static String ask(String question, String item) throws InterruptedException {
    Thread.sleep(item.equals("unobtainium") ? Long.MAX_VALUE : 5);
    return question + " of " + item;
  }

  private static String get(HttpServer server, String item) throws IOException {
    URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/" + item);
    try (InputStream reply = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(reply.readAllBytes(), UTF_8);
    }
  }

  private static void expect(String expected, String reply) {
    System.out.println(reply);
    if (!reply.equals(expected)) {
      throw new AssertionError("Expected " + expected);
    }
  }
}
