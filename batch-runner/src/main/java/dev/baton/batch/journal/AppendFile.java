package dev.baton.batch.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.batch.BatchException;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.system.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A file of lines that one runner at a time adds to. The kernel drops the lock when the runner
 * dies, and also when this process closes any other descriptor of the file, so read it through
 * {@link #contents}.
 */
final class AppendFile implements AutoCloseable {
  /** The files that this JVM has locked. Opening and closing one again would unlock it. */
  private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final RandomAccessFile file;

  private final @Nullable Claim claim;

  private AppendFile(Path path, RandomAccessFile file, @Nullable Claim claim) {
    this.claim = claim;
    this.path = path;
    this.file = file;
  }

  /**
   * Opens a file that no other runner has.
   *
   * @param contested whether, on a file system without locks, another runner could want it
   */
  static AppendFile lock(Path given, boolean contested) {
    try {
      Path path = FileNames.canonical(given);
      if (!LOCKED.add(path)) {
        throw inUse(given);
      }
      RandomAccessFile file = null;
      boolean locked = false;
      try {
        file = FileNames.open(path);
        Claim claim = null;
        try {
          if (file.getChannel().tryLock() == null) {
            throw inUse(given);
          }
        } catch (IOException noLocks) {
          claim = contested ? Claim.on(path) : null;
        }
        locked = true;
        return new AppendFile(path, file, claim);
      } finally {
        if (!locked) {
          LOCKED.remove(path);
          if (file != null) {
            file.close();
          }
        }
      }
    } catch (IOException e) {
      throw new BatchException("open the job log", e);
    }
  }

  static BatchException inUse(Path path) {
    return new BatchException("another runner is using " + path);
  }

  Path path() {
    return path;
  }

  long size() throws IOException {
    return file.length();
  }

  /** The whole file. Do not close the stream. */
  InputStream contents() throws IOException {
    file.seek(0);
    return Channels.newInputStream(file.getChannel());
  }

  /** The first bytes, or all of a shorter file. */
  String start(int bytes) {
    try {
      return new String(contents().readNBytes(bytes), UTF_8);
    } catch (IOException e) {
      throw new BatchException("read " + path, e);
    }
  }

  void empty() throws IOException {
    file.setLength(0);
  }

  /** Moves to the end, and closes a line that a crash left half written. */
  void prepareToAppend() throws IOException {
    file.seek(Math.max(0, size() - 1));
    if (size() > 0 && file.read() != '\n') {
      file.write('\n');
    }
  }

  void append(String line) {
    try {
      file.write(Bytes.encode(line));
    } catch (IOException e) {
      throw new BatchException("write " + path, e);
    }
  }

  void sync() {
    try {
      file.getFD().sync();
    } catch (IOException e) {
      throw new BatchException("write " + path, e);
    }
  }

  @Override
  public void close() {
    try (claim) {
      file.close();
    } catch (IOException e) {
      throw new BatchException("write " + path, e);
    } finally {
      LOCKED.remove(path);
    }
  }
}
