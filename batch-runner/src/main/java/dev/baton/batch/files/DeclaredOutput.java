package dev.baton.batch.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.baton.batch.files.FileState.Role;
import dev.baton.batch.system.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder that a job promises, through one attempt.
 *
 * <p>What an earlier job created there is set aside, so that the command starts as it would from
 * scratch. Anything else stays in place, and counts as the job's only if the command writes it.
 */
final class DeclaredOutput {
  private final Disk disk;
  private final String path;
  private final Path file;
  private final Set<String> others;
  private final Backup backup;

  /** What is set aside: the output itself, or files inside it. */
  private final List<String> stale = new ArrayList<>();

  /** What stays in place, as it was before the command. */
  private final Map<String, Stat> staying = new HashMap<>();

  private final Set<String> created;

  /** Whether it was there before, and no job is known to have created it. */
  private final boolean foreign;

  private final boolean holdsOthers;

  /** Looks at what is there, after putting back what a killed runner had set aside. */
  DeclaredOutput(Disk disk, String path, Ownership ownership) throws IOException {
    this.disk = disk;
    this.path = path;
    file = disk.resolve(path);
    others = ownership.others();
    created = ownership.created();
    holdsOthers = others.stream().anyMatch(other -> other.startsWith(path + "/"));
    backup = Backup.of(file);
    backup.restore();
    boolean exists = Files.exists(file, NOFOLLOW_LINKS);
    foreign = exists && !created.contains(path);
    List<String> entries = exists ? entries() : List.of();
    if (exists && !holdsOthers && created.containsAll(entries)) {
      stale.add(path);
      return;
    }
    for (String entry : entries) {
      Path place = disk.resolve(entry);
      if (!foreign && created.contains(entry) && !Files.isDirectory(place, NOFOLLOW_LINKS)) {
        stale.add(entry);
      } else {
        staying.put(entry, Stat.of(place));
      }
    }
  }

  /** The output and all inside it. A link that a job made may lead to anyone's files. */
  private List<String> entries() throws IOException {
    List<String> entries = new ArrayList<>(List.of(path));
    entries.addAll(
        foreign ? inside(file, path, others) : inside(file, path, others, NOFOLLOW_LINKS));
    return entries;
  }

  /** All under {@code root} if it is a folder, named as if that were at {@code path}. */
  static List<String> inside(Path root, String path, Set<String> others, LinkOption... atRoot)
      throws IOException {
    List<String> entries = new ArrayList<>();
    if (Files.isDirectory(root, atRoot)) {
      for (Path child : Folders.children(root)) {
        String entry = path + "/" + FileNames.nameOf(child);
        if (!others.contains(entry) && !Backup.isBackup(child)) {
          entries.add(entry);
          entries.addAll(inside(child, entry, others, NOFOLLOW_LINKS));
        }
      }
    }
    return entries;
  }

  /** Notes whose the output is, in case the runner does not live to see the attempt's end. */
  void claim(List<FileState> states) {
    if (staying.isEmpty()) {
      states.add(FileState.bare(Role.PENDING, path, FileState.UNKNOWN));
    } else {
      states.add(FileState.bare(roleOf(path), path, FileState.UNKNOWN));
      stale.forEach(entry -> states.add(FileState.bare(Role.PENDING, entry, FileState.UNKNOWN)));
    }
  }

  private Role roleOf(String entry) {
    return foreign || (staying.containsKey(entry) && !created.contains(entry))
        ? Role.WRITTEN
        : Role.CREATED;
  }

  /** Makes way for the command. */
  void prepare() throws IOException {
    Path parent = file.getParent();
    if (parent != null && !Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    for (String entry : stale) {
      backup.take(disk.resolve(entry));
    }
    // Otherwise a quick command could write a recent file without changing its times.
    staying.values().stream()
        .max(Comparator.comparingLong(Stat::changed))
        .ifPresent(Stat::awaitSettled);
  }

  /** Why this output, or one declared inside it, is not the command's work; null if it is. */
  @Nullable String shortfall(String declared) throws IOException {
    Stat stat = Stat.of(disk.resolve(declared));
    if (!Files.exists(disk.resolve(declared))) {
      return "it did not create its output " + declared;
    } else if (stat.size() == FileState.SPECIAL || !stat.equals(staying.get(declared))) {
      return null;
    } else if (stat.size() == FileState.FOLDER) {
      // A job may promise only that a folder exists, as long as nothing old can pass for its work.
      List<String> entries = inside(disk.resolve(declared), declared, others);
      if (!foreign || holdsOthers || entries.isEmpty() || !written(entries).isEmpty()) {
        return null;
      }
    }
    return "it did not write its output " + declared + ", which was there before";
  }

  private List<String> written(List<String> entries) throws IOException {
    List<String> written = new ArrayList<>();
    for (String entry : entries) {
      if (entry.equals(path) || !Stat.of(disk.resolve(entry)).equals(staying.get(entry))) {
        written.add(entry);
      }
    }
    return written;
  }

  /**
   * Puts the command's work on disk, so that a recorded success cannot outlive it, and notes it.
   */
  void keep(List<FileState> states) throws IOException {
    for (String entry : written(entries())) {
      Path place = disk.resolve(entry);
      if (Files.isRegularFile(place) || Files.isDirectory(place)) {
        Folders.sync(place);
      }
      states.add(disk.read(roleOf(entry), entry));
      disk.written(entry);
    }
    Folders.sync(file.toAbsolutePath().resolveSibling("."));
  }

  /** Call when the job has succeeded. */
  void dropBackup() throws IOException {
    if (!stale.isEmpty()) {
      backup.delete();
    }
  }

  /** After a failure: puts back what the command did not replace, and notes whose the files are. */
  void abandon(List<FileState> states) throws IOException {
    backup.restore();
    if (foreign || !Files.exists(file, NOFOLLOW_LINKS)) {
      states.add(FileState.bare(Role.WRITTEN, path, FileState.UNKNOWN));
      return;
    }
    entries().forEach(entry -> states.add(FileState.bare(roleOf(entry), entry, FileState.UNKNOWN)));
  }
}
