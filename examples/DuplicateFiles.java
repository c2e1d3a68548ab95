import static java.util.stream.Collectors.groupingBy;

import dev.baton.Combinable;
import dev.baton.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Lists the files with equal contents under a directory: the argument, or else the JDK's. */
public final class DuplicateFiles {
  private record Entry(Path path, long size) {}

  private record Hashed(Entry file, String digest) {}

  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments.length > 0 ? arguments[0] : System.getProperty("java.home"));
    if (!Files.isDirectory(root)) {
      System.err.println("Not a directory: " + root);
      System.exit(2);
    }
    List<Entry> files = list(root.toRealPath());

    Map<Long, List<Entry>> bySize = Parallel.collect(files, groupingBy(Entry::size));
    List<Entry> suspects = files.stream().filter(file -> bySize.get(file.size).size() > 1).toList();
    List<Hashed> hashed = Parallel.map(suspects, file -> hash(file));

    List<List<Hashed>> sets =
        new ArrayList<>(
            hashed.stream().filter(Objects::nonNull).collect(groupingBy(Hashed::digest)).values());
    sets.removeIf(set -> set.size() == 1);
    Parallel.sort(sets, Comparator.comparingLong(DuplicateFiles::wasted).reversed());

    Combinable<Long> wasted = new Combinable<>(() -> 0L);
    Parallel.forEach(
        sets,
        set -> {
          check(set);
          wasted.setLocal(wasted.local() + wasted(set));
        });
    long total = wasted.combine(Long::sum);

    for (List<Hashed> set : sets) {
      System.out.printf("%d copies of %,d bytes:%n", set.size(), set.get(0).file.size);
      set.forEach(copy -> System.out.println("  " + copy.file.path));
    }
    System.out.printf(
        "%,d files, %,d sets of duplicates, %,d bytes to spare%n",
        files.size(), sets.size(), total);
  }

  /** Lists a file with several hard links once, since its other names take no room. */
  private static List<Entry> list(Path root) throws IOException {
    List<Entry> files = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
            Object identity = Objects.requireNonNullElse(attributes.fileKey(), path);
            if (attributes.isRegularFile() && attributes.size() > 0 && seen.add(identity)) {
              files.add(new Entry(path, attributes.size()));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path path, IOException failure) {
            System.err.println("Skipped: " + failure);
            return FileVisitResult.CONTINUE;
          }
        });
    return files;
  }

  /** Returns null for a file that cannot be read. */
  private static Hashed hash(Entry file) throws NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    try (InputStream bytes = new DigestInputStream(Files.newInputStream(file.path), digest)) {
      bytes.transferTo(OutputStream.nullOutputStream());
    } catch (IOException failure) {
      System.err.println("Skipped: " + failure);
      return null;
    }
    return new Hashed(file, HexFormat.of().formatHex(digest.digest()));
  }

  private static long wasted(List<Hashed> set) {
    return (set.size() - 1) * set.get(0).file.size;
  }

  private static void check(List<Hashed> set) throws IOException {
    for (Hashed copy : set) {
      if (Files.mismatch(set.get(0).file.path, copy.file.path) != -1) {
        throw new IOException(copy.file.path + " differs from " + set.get(0).file.path);
      }
    }
  }
}
