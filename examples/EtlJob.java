import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.baton.Parallel;
import dev.baton.Pipeline;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads orders from a file, asks a slow service about them, and writes them out in order. */
@SuppressWarnings("StreamResourceLeak") // A pipeline closes its source.
public class EtlJob {
  private static final List<String> REGIONS = List.of("north", "south", "west");

  record Order(long id, long cents, String region) {
    static Order parse(String line) {
      String[] cells = line.split(",", -1);
      return new Order(Long.parseLong(cells[0]), Long.parseLong(cells[1]), cells[2]);
    }

    String format() {
      return id + "," + cents + "," + region;
    }
  }

  public static void main(String[] args) throws IOException {
    Path input = Files.createTempFile("orders", ".csv");
    Path output = Files.createTempFile("located", ".csv");
    try {
      Files.write(
          input, IntStream.range(0, 20_000).mapToObj(id -> id + "," + id % 50 + ",").toList());
      load(input, output);
      System.out.println(new TreeMap<>(salesByRegion(output)));

      List<Long> ids = Pipeline.from(Files.lines(output)).map(Order::parse).map(Order::id).toList();
      if (ids.size() != 19_600 || !ids.equals(ids.stream().sorted().toList())) {
        throw new AssertionError("Orders were lost or out of order");
      }
    } finally {
      Files.delete(input);
      Files.delete(output);
    }
  }

  private static void load(Path input, Path output) throws IOException {
    try (Writer out = Files.newBufferedWriter(output)) {
      Pipeline.from(Files.lines(input))
          .map(Order::parse) // On every core.
          .filter(order -> order.cents() > 0)
          .batch(100)
          .flatMap(16, orders -> lookUpRegions(orders).stream()) // Sixteen calls block at once.
          .map(Order::format)
          .forEach(line -> out.write(line + "\n")); // One at a time, in the input's order.
    }
  }

  /** Stands for a service that takes a hundred orders in a call. */
  private static List<Order> lookUpRegions(List<Order> orders) throws InterruptedException {
    Thread.sleep(5);
    return orders.stream()
        .map(order -> new Order(order.id(), order.cents(), REGIONS.get((int) (order.id() % 3))))
        .toList();
  }

  private static Map<String, Long> salesByRegion(Path file) throws IOException {
    try (Stream<String> lines = Files.lines(file)) {
      return Parallel.collect(
          lines.map(Order::parse), groupingBy(Order::region, summingLong(Order::cents)));
    }
  }
}
