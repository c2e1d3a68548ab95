package dev.baton.benchmarks.flow;

import dev.baton.Pipeline;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Parses and rewrites a file of 1 GB, serially and in a pipeline, and compares the outputs. Give
 * the JVM a small heap. It needs 3 GB in the temporary folder.
 */
public final class LargeFile {
  private static final long BYTES = 1L << 30;

  private LargeFile() {}

  @SuppressWarnings("StreamResourceLeak") // A pipeline closes its source.
  public static void main(String[] args) throws IOException {
    Path input = Files.createTempFile("input", ".csv");
    Path serial = Files.createTempFile("serial", ".txt");
    Path piped = Files.createTempFile("piped", ".txt");
    try {
      generate(input);
      long start = System.nanoTime();
      try (Stream<String> lines = Files.lines(input);
          Writer out = Files.newBufferedWriter(serial)) {
        for (String line : (Iterable<String>) lines::iterator) {
          out.write(rewrite(line));
        }
      }
      long middle = System.nanoTime();
      try (Writer out = Files.newBufferedWriter(piped)) {
        Pipeline.from(Files.lines(input)).map(LargeFile::rewrite).forEach(out::write);
      }
      long end = System.nanoTime();
      if (Files.mismatch(serial, piped) != -1) {
        throw new AssertionError("The outputs differ");
      }
      System.out.printf(
          "Identical output in a heap of %d MB: serial %.1f s, pipeline %.1f s%n",
          Runtime.getRuntime().maxMemory() >> 20, (middle - start) / 1e9, (end - middle) / 1e9);
    } finally {
      Files.delete(input);
      Files.delete(serial);
      Files.delete(piped);
    }
  }

  private static void generate(Path file) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    String note = "the quick brown fox jumps over the lazy dog ".repeat(2);
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long bytes = 0, id = 0; bytes < BYTES; id++) {
        String line = id + "," + random.nextInt(100) + "," + random.nextInt() + "," + note + "\n";
        out.write(line);
        bytes += line.length();
      }
    }
  }

  private static String rewrite(String line) {
    String[] cells = line.split(",", -1);
    long total = Long.parseLong(cells[1]) * Long.parseLong(cells[2]);
    return cells[0] + "\t" + total + "\t" + cells[3].toUpperCase(Locale.ROOT) + "\n";
  }
}
