import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Counts the words under a directory with a task for each entry, and checks the sum against a
 * serial count.
 *
 * <pre>java -cp "$(./baton classpath)" examples/WordCount.java [DIRECTORY]</pre>
 */
public class WordCount {
  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments.length == 0 ? "docs" : arguments[0]).toRealPath();

    long words;
    SchedulerPolicy policy = SchedulerPolicy.builder().name("counter").build();
    try (Scheduler scheduler = Scheduler.create(policy)) {
      words = scheduler.invoke(() -> countTree(root));
    }

    long serial = countSerially(root);
    System.out.printf("%,d words under %s; a serial count finds %,d%n", words, root, serial);
    if (words != serial) {
      throw new AssertionError("The counts differ");
    }
  }

  static long countTree(Path path) throws IOException {
    if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
      return countFile(path);
    }
    try (TaskGroup group = TaskGroup.open()) {
      List<Task<Long>> counts = new ArrayList<>();
      for (Path entry : list(path)) {
        counts.add(group.fork(() -> countTree(entry)));
      }
      group.await();
      return counts.stream().mapToLong(Task::result).sum();
    }
  }

  static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    }
  }

  static long countSerially(Path root) throws IOException {
    long words = 0;
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        words += countFile(path);
      }
    }
    return words;
  }

  /** Counts runs of bytes between ASCII white space, which suits UTF-8 and binary files alike. */
  static long countFile(Path file) throws IOException {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      return 0;
    }
    long words = 0;
    boolean inWord = false;
    byte[] buffer = new byte[16_384];
    try (InputStream input = Files.newInputStream(file)) {
      for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {
        for (int index = 0; index < length; index++) {
          boolean space = buffer[index] == ' ' || (buffer[index] >= '\t' && buffer[index] <= '\r');
          words += !space && !inWord ? 1 : 0;
          inWord = !space;
        }
      }
    }
    return words;
  }
}
