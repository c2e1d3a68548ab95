package dev.baton.clients.search;

import dev.baton.Scheduler;
import dev.baton.clients.table.Program;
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
import java.util.stream.Stream;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopDocs;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Short Lucene queries a second, each of which searches eight segments concurrently. Lucene offers
 * the segments to the executor, and the calling thread searches those that no worker has begun.
 */
@OperationsPerInvocation(SearchBenchmark.QUERIES)
@Warmup(iterations = 6, time = 1)
public class SearchBenchmark extends Program {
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
  private long expected;

  @Setup
  public void open() throws IOException {
    index = Corpus.index(8, 5000);
    executor = pool.create();
    searcher = Corpus.searcher(index, executor);
    SplittableRandom random = new SplittableRandom(2);
    queries =
        Stream.generate(() -> Corpus.query(random, random.nextInt(1, 3))).limit(QUERIES).toList();
    IndexSearcher serial = Corpus.searcher(index, Runnable::run);
    for (Query query : queries) {
      expected += digest(serial.search(query, HITS));
    }
  }

  @TearDown
  public void close() throws IOException {
    executor.shutdown();
    index.close();
  }

  /** One query at a time, from a thread outside the pool. */
  @Benchmark
  public void oneCaller() throws IOException {
    long found = 0;
    for (Query query : queries) {
      found += digest(searcher.search(query, HITS));
    }
    check(expected, found);
  }

  /** The same from as many outside threads as there are cores. */
  @Benchmark
  @Threads(Threads.MAX)
  public void callerForEachCore() throws IOException {
    oneCaller();
  }

  /** Each query is itself a task of the pool that searches its segments. */
  @Benchmark
  public void queriesAsTasks() throws InterruptedException, ExecutionException {
    List<Future<TopDocs>> results = new ArrayList<>(QUERIES);
    for (Query query : queries) {
      results.add(executor.submit(() -> searcher.search(query, HITS)));
    }
    long found = 0;
    for (Future<TopDocs> result : results) {
      found += digest(result.get());
    }
    check(expected, found);
  }

  private static long digest(TopDocs top) {
    long digest = 0;
    for (ScoreDoc hit : top.scoreDocs) {
      digest = 31 * digest + hit.doc;
    }
    return digest;
  }
}
