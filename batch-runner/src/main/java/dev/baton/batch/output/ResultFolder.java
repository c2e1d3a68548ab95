package dev.baton.batch.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.baton.batch.BatchException;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.Row;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Where {@code --results} keeps a job's files: GNU parallel's layout, or a plan job's name. */
final class ResultFolder {
  private static final int LONGEST_NAME_BYTES = 255;
  private static final int LONGEST_PATH_BYTES = 4000;
  private static final int SHORTENED_CODE_POINTS = 50;

  private ResultFolder() {}

  /** A job with no values, or with more than a path can hold, goes by its number. */
  static Path of(Path root, JobSpec job, long sequence) {
    if (!job.name().isEmpty()) {
      return root.resolve(fileName(job.name()));
    }
    Row row = job.row();
    if (row.values().isEmpty() || pathLength(row) > LONGEST_PATH_BYTES) {
      return root.resolve(Long.toString(sequence));
    }
    Map<String, String> named = new TreeMap<>();
    Path folder = root;
    for (int i = 0; i < row.values().size(); i++) {
      if (row.columns().isEmpty() || row.columns().get(i).isEmpty()) {
        folder = folder.resolve(Integer.toString(i + 1)).resolve(fileName(row.values().get(i)));
      } else {
        named.put(row.columns().get(i), row.values().get(i));
      }
    }
    for (Map.Entry<String, String> cell : named.entrySet()) {
      folder = folder.resolve(fileName(cell.getKey())).resolve(fileName(cell.getValue()));
    }
    return folder;
  }

  private static long pathLength(Row row) {
    long length = 0;
    for (int i = 0; i < row.values().size(); i++) {
      length += Bytes.encode("/" + (i + 1) + "/" + escape(row.values().get(i))).length;
    }
    return length;
  }

  /**
   * Readies a folder for a job's files. A run writes {@code seq} first and never removes it, so
   * that file tells an earlier run's results, which may be replaced, from someone else's files.
   */
  static void claim(Path folder, long sequence) throws IOException {
    Path seq = Files.createDirectories(folder).resolve("seq");
    for (String name : List.of("seq", "stdout", "stderr")) {
      Path file = folder.resolve(name);
      if (Files.exists(file) && !holdsNumber(seq)) {
        throw new BatchException(
            file + " exists and is not a job's result; name another folder with --results");
      }
    }
    Files.writeString(seq, Long.toString(sequence));
  }

  /** True also of an empty file, which a job with the same values may be about to fill. */
  private static boolean holdsNumber(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      return new String(bytes.readNBytes(32), UTF_8).matches("\\d{0,19}\n?");
    }
  }

  /** A name that stays inside its folder, and that no other value has. */
  private static Path fileName(String value) {
    return FileNames.path(escape(value));
  }

  private static String escape(String value) {
    String name = value.replace("\\", "\\\\").replace("/", "\\_");
    if (name.isEmpty() || name.equals(".") || name.equals("..")) {
      return "\\" + name;
    } else if (Bytes.encode(name).length > LONGEST_NAME_BYTES) {
      return name.substring(0, name.offsetByCodePoints(0, SHORTENED_CODE_POINTS))
          + "-"
          + Hashing.farmHashFingerprint64().hashBytes(Bytes.encode(value));
    }
    return name;
  }
}
