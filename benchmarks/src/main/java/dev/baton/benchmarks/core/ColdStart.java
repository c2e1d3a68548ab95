package dev.baton.benchmarks.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.stream.IntStream;

/**
 * Times a program's first parallel work beside the JDK's, each in new JVMs that take turns. The
 * arguments are options for those JVMs.
 */
public final class ColdStart {
  private static final int JVMS = 11;
  private static final int ELEMENTS = 100_000;
  private static final int DEPTH = 32;

  private ColdStart() {}

  public static void main(String[] options) throws Exception {
    System.out.println("| First use | Baton, ms | JDK, ms | Whole process, Baton | JDK |");
    System.out.println("|---|--:|--:|--:|--:|");
    for (String work : List.of("loop", "task", "fib")) {
      long[][] micros = new long[4][JVMS];
      for (int run = 0; run < JVMS; run++) {
        for (int side = 0; side < 2; side++) {
          long start = System.nanoTime();
          micros[side][run] = launch(side == 0 ? OnBaton.class : OnJdk.class, work, options);
          micros[2 + side][run] = (System.nanoTime() - start) / 1_000;
        }
      }
      System.out.print("| " + work + " |");
      for (long[] column : micros) {
        Arrays.sort(column);
        System.out.printf(" %.0f |", column[JVMS / 2] / 1e3);
      }
      System.out.println();
    }
  }

  private static long launch(Class<?> program, String work, String[] options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName(), work));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command + " failed: " + output);
    }
    return Long.parseLong(output.strip());
  }

  /** The work is in a class of its own, whose verification loads Baton's types and so is timed. */
  static final class OnBaton {
    private OnBaton() {}

    public static void main(String[] arguments) throws Exception {
      long start = System.nanoTime();
      BatonWork.run(arguments[0]);
      System.out.println((System.nanoTime() - start) / 1_000);
    }
  }

  static final class OnJdk {
    private OnJdk() {}

    public static void main(String[] arguments) throws Exception {
      long start = System.nanoTime();
      JdkWork.run(arguments[0]);
      System.out.println((System.nanoTime() - start) / 1_000);
    }
  }

  private static final class BatonWork {
    static void run(String work) throws Exception {
      double[] roots = new double[ELEMENTS];
      switch (work) {
        case "loop" -> Parallel.forRange(0, ELEMENTS, index -> roots[index] = Math.sqrt(index));
        case "task" -> Scheduler.create(SchedulerPolicy.defaults()).submit(() -> 1).get();
        default -> Scheduler.current().invoke(() -> fib(DEPTH));
      }
    }

    private static int fib(int n) {
      if (n < 2) {
        return n;
      }
      try (TaskGroup group = TaskGroup.open()) {
        Task<Integer> left = group.fork(() -> fib(n - 1));
        int right = fib(n - 2);
        group.await();
        return left.result() + right;
      }
    }
  }

  private static final class JdkWork {
    static void run(String work) throws Exception {
      double[] roots = new double[ELEMENTS];
      switch (work) {
        case "loop" ->
            IntStream.range(0, ELEMENTS).parallel().forEach(i -> roots[i] = Math.sqrt(i));
        case "task" -> {
          ExecutorService pool = Executors.newWorkStealingPool();
          pool.submit(() -> 1).get();
        }
        default -> ForkJoinPool.commonPool().invoke(new Fib(DEPTH));
      }
    }
  }

  @SuppressWarnings("serial")
  private static final class Fib extends RecursiveTask<Integer> {
    private final int n;

    Fib(int n) {
      this.n = n;
    }

    @Override
    protected Integer compute() {
      if (n < 2) {
        return n;
      }
      Fib left = new Fib(n - 1);
      left.fork();
      return new Fib(n - 2).compute() + left.join();
    }
  }
}
