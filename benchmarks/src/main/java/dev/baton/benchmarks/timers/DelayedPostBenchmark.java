package dev.baton.benchmarks.timers;

import static java.util.Comparator.comparingLong;

import dev.baton.MessageLoop;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One thread's time to post a message for a random time in the hour after next, while another does
 * the same, into a loop that starts with 100,000 such messages.
 */
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 8)
@Measurement(iterations = 8)
@Threads(2)
public class DelayedPostBenchmark extends Defaults {
  private static final int PENDING = 100_000;
  private static final int LOOP_POSTS = 100_000;
  private static final int LIST_POSTS = 50;
  private static final long HOUR = TimeUnit.HOURS.toNanos(1);
  private static final long START = System.nanoTime();

  private static long randomTime() {
    return START + HOUR + ThreadLocalRandom.current().nextLong(HOUR);
  }

  /** Baton's loop. */
  @State(Scope.Benchmark)
  public static class BatonLoop {
    Scheduler scheduler;
    MessageLoop loop;

    @Setup(Level.Iteration)
    public void fill() {
      scheduler = Scheduler.create(SchedulerPolicy.builder().maxConcurrency(2).build());
      loop = scheduler.createLoop("benchmark");
      post(PENDING);
      System.gc();
    }

    /** Ends by waiting for an immediate message, so that the consumer has sorted them all. */
    void post(int count) {
      for (int message = 0; message < count; message++) {
        loop.postAt(Defaults::nothing, randomTime());
      }
      CompletableFuture.runAsync(Defaults::nothing, loop).join();
    }

    @TearDown(Level.Iteration)
    public void close() {
      scheduler.close();
    }
  }

  /** A sorted linked list under one lock, with a short cut for adding at its end. */
  @State(Scope.Benchmark)
  public static class SortedList {
    private Node head;
    private Node tail;

    private static final class Node {
      final long time;

      @SuppressWarnings("unused") // No message comes due.
      final Runnable message;

      @Nullable Node next;

      Node(long time, Runnable message) {
        this.time = time;
        this.message = message;
      }
    }

    /** Sorts, since inserting one by one would take a minute to build the same list. */
    @Setup(Level.Iteration)
    public void fill() {
      Node[] nodes = new Node[PENDING];
      Arrays.setAll(nodes, index -> new Node(randomTime(), Defaults::nothing));
      Arrays.sort(nodes, comparingLong(node -> node.time));
      head = new Node(START, Defaults::nothing);
      tail = head;
      for (Node node : nodes) {
        tail.next = node;
        tail = node;
      }
      System.gc();
    }

    synchronized void postAt(Runnable message, long time) {
      Node before = tail.time <= time ? tail : head;
      while (before.next != null && before.next.time <= time) {
        before = before.next;
      }
      Node node = new Node(time, message);
      node.next = before.next;
      before.next = node;
      if (before == tail) {
        tail = node;
      }
    }
  }

  @Benchmark
  @OperationsPerInvocation(LOOP_POSTS)
  public void baton(BatonLoop loop) {
    loop.post(LOOP_POSTS);
  }

  @Benchmark
  @OperationsPerInvocation(LIST_POSTS)
  public void sortedList(SortedList list) {
    for (int message = 0; message < LIST_POSTS; message++) {
      list.postAt(Defaults::nothing, randomTime());
    }
  }
}
