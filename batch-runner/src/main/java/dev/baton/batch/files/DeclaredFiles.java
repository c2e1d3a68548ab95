package dev.baton.batch.files;

import dev.baton.batch.BatchException;
import dev.baton.batch.files.FileState.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A job's inputs and outputs through one attempt: {@link #survey}, {@link #prepare}, and then
 * {@link #keep} or {@link #abandon}.
 */
public final class DeclaredFiles {
  /** Why a job fails on account of its files. */
  public static final class Fault extends Exception {
    private static final long serialVersionUID = 1L;

    private Fault(String reason) {
      super(reason, null, false, false);
    }

    private Fault(String operation, IOException cause) {
      this(String.valueOf(new BatchException(operation, cause).getMessage()));
    }

    public String reason() {
      return String.valueOf(getMessage());
    }
  }

  private final Disk disk;
  private final List<String> declared;
  private final List<FileState> inputs = new ArrayList<>();

  /** By path. An output inside another of the same job is dealt with as part of that one. */
  private final Map<String, DeclaredOutput> outputs = new LinkedHashMap<>();

  private DeclaredFiles(Disk disk, List<String> declared) {
    this.disk = disk;
    this.declared = declared;
  }

  /** Looks at the files before the job starts. */
  public static DeclaredFiles survey(
      Disk disk, List<String> inputs, List<String> outputs, Ownership ownership) throws Fault {
    DeclaredFiles files = new DeclaredFiles(disk, outputs);
    for (String input : inputs) {
      try {
        if (!Files.exists(disk.resolve(input))) {
          throw new Fault("its input " + input + " does not exist");
        }
        files.inputs.add(disk.read(Role.INPUT, input));
      } catch (IOException e) {
        throw new Fault("read its input " + input, e);
      }
    }
    Set<String> all = Set.copyOf(outputs);
    for (String output : outputs) {
      try {
        if (!FileState.isWithin(FileState.parentOf(output), all)) {
          files.outputs.put(output, new DeclaredOutput(disk, output, ownership));
        }
      } catch (IOException e) {
        throw new Fault("read its output " + output, e);
      }
    }
    return files;
  }

  /** What to record before {@link #prepare}. */
  public List<FileState> claims() {
    List<FileState> states = new ArrayList<>();
    outputs.values().forEach(output -> output.claim(states));
    return states;
  }

  /** Sets old outputs aside, and makes the folders for new ones. */
  public void prepare() throws Fault {
    for (Map.Entry<String, DeclaredOutput> output : outputs.entrySet()) {
      try {
        output.getValue().prepare();
      } catch (IOException e) {
        throw new Fault("make way for its output " + output.getKey(), e);
      }
    }
  }

  /** After the command has succeeded: checks its work, and returns what the success vouches for. */
  public List<FileState> keep() throws Fault {
    List<FileState> states = new ArrayList<>();
    for (FileState input : inputs) {
      FileState now = disk.compare(input);
      // A command may use its input up, as gzip does. Its result then stands until that returns.
      if (now.hasContentOf(input) || now.size() == FileState.MISSING) {
        states.add(now);
      } else if (Files.isDirectory(disk.resolve(input.path()))) {
        // Programs leave caches in the folders that they read, so this only makes it run again.
        states.add(FileState.bare(Role.INPUT, input.path(), FileState.UNKNOWN));
      } else {
        throw new Fault("its input " + input.path() + " changed while it ran");
      }
    }
    try {
      for (String path : declared) {
        String shortfall = holderOf(path).shortfall(path);
        if (shortfall != null) {
          throw new Fault(shortfall);
        }
      }
      for (DeclaredOutput output : outputs.values()) {
        output.keep(states);
      }
      for (DeclaredOutput output : outputs.values()) {
        output.dropBackup();
      }
    } catch (IOException e) {
      throw new Fault("keep its outputs", e);
    }
    return states;
  }

  private DeclaredOutput holderOf(String path) {
    DeclaredOutput output = outputs.get(path);
    return output != null ? output : holderOf(Objects.requireNonNull(FileState.parentOf(path)));
  }

  /** After any other end: puts old outputs back where it can, and returns what to record. */
  public List<FileState> abandon() {
    List<FileState> states = new ArrayList<>();
    for (FileState input : inputs) {
      // A failure stands only for inputs that held still.
      states.add(
          disk.compare(input).hasContentOf(input)
              ? input
              : FileState.bare(Role.INPUT, input.path(), FileState.UNKNOWN));
    }
    for (DeclaredOutput output : outputs.values()) {
      try {
        output.abandon(states);
      } catch (IOException e) {
        // The backup stays, and the next attempt puts it back or reports why it cannot.
        output.claim(states);
      }
    }
    return states;
  }
}
