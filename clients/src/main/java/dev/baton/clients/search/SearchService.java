package dev.baton.clients.search;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;

/**
 * A service that answers Lucene queries while it indexes, on two schedulers or on two of the JDK's
 * pools. Queries arrive at random, whether or not earlier ones have been answered, which JMH's
 * timed operations do not express. Each round sends the same queries at the same times in every
 * case, so that drift hits all alike. Three more rounds come first, for the compiler.
 *
 * <p>Arguments: the number of rounds (5), then any of the {@link Load}s (all).
 */
public final class SearchService {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int WARM_UP_ROUNDS = 3;
  private static final int QUERIES_IN_A_ROUND = 150;
  private static final double MEAN_GAP_NANOS = 15e6;
  private static final long SETTLE_MILLIS = 100;

  /** What runs beside the queries. */
  private enum Load {
    NOTHING,
    INDEXING,
    /** Parallel streams on the common pool, which fill every core. */
    STREAMS,
    BOTH
  }

  private record Case(Load load, boolean baton) {
    boolean indexes() {
      return load == Load.INDEXING || load == Load.BOTH;
    }

    boolean streams() {
      return load == Load.STREAMS || load == Load.BOTH;
    }
  }

  private static final class Figures {
    final List<Long> latencies = new ArrayList<>();
    long documents;
    long nanos;

    double millis(double quantile) {
      return latencies.stream().sorted().toList().get((int) (quantile * latencies.size())) / 1e6;
    }
  }

  /** Keeps the streams' results, so that the compiler cannot leave them out. */
  private static final LongAdder STREAMED = new LongAdder();

  private SearchService() {}

  public static void main(String[] arguments) throws Exception {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
    Stream<Load> loads =
        arguments.length > 1
            ? Stream.of(arguments).skip(1).map(Load::valueOf)
            : Stream.of(Load.values());
    List<Case> cases =
        loads.flatMap(load -> Stream.of(new Case(load, true), new Case(load, false))).toList();
    Map<Case, Figures> figures = new LinkedHashMap<>();
    try (IndexReader index = Corpus.index(8, 25_000)) {
      warmUp(index);
      for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
        for (Case measured : cases) {
          Figures sum = figures.computeIfAbsent(measured, unused -> new Figures());
          measure(measured, index, new SplittableRandom(round), round < 0 ? new Figures() : sum);
        }
      }
    }
    System.out.printf(
        "%-10s %-6s %10s %10s %14s%n", "Beside", "Pools", "median ms", "p99 ms", "documents/s");
    figures.forEach(
        (measured, sum) ->
            System.out.printf(
                "%-10s %-6s %10.2f %10.2f %14.0f%n",
                measured.load(),
                measured.baton() ? "Baton" : "JDK",
                sum.millis(0.5),
                sum.millis(0.99),
                sum.documents * 1e9 / sum.nanos));
  }

  /** The queries of one round are too few to have Lucene compiled. */
  private static void warmUp(IndexReader index) throws IOException {
    IndexSearcher searcher = Corpus.searcher(index, Runnable::run);
    SplittableRandom random = new SplittableRandom(0);
    for (int i = 0; i < 1000; i++) {
      searcher.search(query(random), 10);
    }
  }

  private static void measure(
      Case measured, IndexReader index, SplittableRandom random, Figures figures)
      throws IOException, InterruptedException, ExecutionException {
    ExecutorService queries = pool(measured, SchedulerPolicy.builder().name("queries").build());
    ExecutorService indexing = pool(measured, SchedulerPolicy.background());
    ExecutorService streaming = Executors.newSingleThreadExecutor();
    try (Indexer indexer = new Indexer(indexing, measured.indexes() ? CORES : 0);
        Repeater unused =
            new Repeater(streaming, measured.streams() ? 1 : 0, SearchService::stream)) {
      Thread.sleep(SETTLE_MILLIS);
      long start = System.nanoTime();
      long documentsBefore = indexer.documents();
      for (Future<Long> latency : send(queries, Corpus.searcher(index, queries), random)) {
        figures.latencies.add(latency.get());
      }
      figures.documents += indexer.documents() - documentsBefore;
      figures.nanos += System.nanoTime() - start;
    } finally {
      List.of(queries, indexing, streaming).forEach(ExecutorService::shutdown);
    }
  }

  private static ExecutorService pool(Case measured, SchedulerPolicy policy) {
    return measured.baton() ? Scheduler.create(policy) : Executors.newFixedThreadPool(CORES);
  }

  /** Returns each query's time from its submission to its answer. */
  private static List<Future<Long>> send(
      ExecutorService queries, IndexSearcher searcher, SplittableRandom random) {
    List<Future<Long>> latencies = new ArrayList<>();
    long due = System.nanoTime();
    for (int i = 0; i < QUERIES_IN_A_ROUND; i++) {
      Query query = query(random);
      due += (long) (random.nextExponential() * MEAN_GAP_NANOS);
      while (due - System.nanoTime() > 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      long submitted = System.nanoTime();
      latencies.add(
          queries.submit(
              () -> {
                searcher.search(query, 10);
                return System.nanoTime() - submitted;
              }));
    }
    return latencies;
  }

  private static Query query(SplittableRandom random) {
    return Corpus.query(random, 10);
  }

  private static void stream() {
    STREAMED.add(LongStream.range(0, 2_000_000).parallel().map(i -> i * i % 1_000_003).sum());
  }
}
