package dev.baton.clients.search;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TopDocs;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Short Lucene queries a second, each of which searches eight segments concurrently. Lucene offers
 * the segments to the executor, and the calling thread searches those that no worker has begun.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@OperationsPerInvocation(SearchBenchmark.QUERIES)
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 3,
    jvmArgs = {"-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"})
public class SearchBenchmark {
  static final int QUERIES = 128;
  private static final int HITS = 10;

  /** The contenders, each with one worker for each core. */
  public enum Pool {
    BATON,
    FIXED,
    FORK_JOIN;

    ExecutorService create() {
      int cores = Runtime.getRuntime().availableProcessors();
      return switch (this) {
        case BATON -> Scheduler.create(SchedulerPolicy.defaults());
        case FIXED -> Executors.newFixedThreadPool(cores);
        case FORK_JOIN -> new ForkJoinPool(cores);
      };
    }
  }

  @Param public Pool pool;

  private ExecutorService executor;
  private IndexReader index;
  private IndexSearcher searcher;
  private List<Query> queries;

  @Setup
  public void open() throws IOException {
    index = Corpus.index(8, 5000);
    executor = pool.create();
    searcher = Corpus.searcher(index, executor);
    SplittableRandom random = new SplittableRandom(2);
    queries =
        Stream.generate(() -> Corpus.query(random, random.nextInt(1, 3))).limit(QUERIES).toList();
  }

  @TearDown
  public void close() throws IOException {
    executor.shutdown();
    index.close();
  }

  /** One query at a time, from a thread outside the pool. */
  @Benchmark
  public void oneCaller(Blackhole sink) throws IOException {
    for (Query query : queries) {
      sink.consume(searcher.search(query, HITS));
    }
  }

  /** The same from as many outside threads as there are cores. */
  @Benchmark
  @Threads(Threads.MAX)
  public void callerForEachCore(Blackhole sink) throws IOException {
    oneCaller(sink);
  }

  /** Each query is itself a task of the pool that searches its segments. */
  @Benchmark
  public void queriesAsTasks(Blackhole sink) throws InterruptedException, ExecutionException {
    List<Future<TopDocs>> results = new ArrayList<>(QUERIES);
    for (Query query : queries) {
      results.add(executor.submit(() -> searcher.search(query, HITS)));
    }
    for (Future<TopDocs> result : results) {
      sink.consume(result.get());
    }
  }
}
