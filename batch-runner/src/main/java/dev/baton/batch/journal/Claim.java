package dev.baton.batch.journal;

import dev.baton.batch.BatchException;
import dev.baton.batch.files.Folders;
import dev.baton.batch.process.Daemons;
import dev.baton.batch.process.ProcessTable;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.system.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in for a lock on a file system that has none. Each runner makes a file beside the locked
 * one, and then looks for the files of others; so of two that start together, at most one goes on.
 *
 * <p>The name tells whether a runner of this host still lives. One on another host shows it by
 * touching its file.
 */
final class Claim implements AutoCloseable {
  private static final String INFIX = ".lock-";
  private static final long TOUCH_SECONDS = 5;
  private static final long LIFETIME_SECONDS = 60;

  private final Path file;
  private final ScheduledExecutorService toucher =
      Executors.newSingleThreadScheduledExecutor(task -> Daemons.create("baton-claim", task));

  private Claim(Path file) {
    this.file = file;
  }

  /** Claims {@code locked}, or throws if another runner has. */
  static Claim on(Path locked) throws IOException {
    Path own = FileNames.withSuffix(locked, INFIX + ProcessTable.ownIdentity() + "-" + Host.name());
    Claim claim = new Claim(Files.write(own, new byte[1]));
    try {
      claim.refuseRivals(locked);
    } catch (IOException | RuntimeException e) {
      claim.close();
      throw e;
    }
    Future<?> unused =
        claim.toucher.scheduleWithFixedDelay(
            claim::touch, TOUCH_SECONDS, TOUCH_SECONDS, TimeUnit.SECONDS);
    return claim;
  }

  private void refuseRivals(Path locked) throws IOException {
    Pattern names =
        Pattern.compile(Pattern.quote(FileNames.nameOf(locked) + INFIX) + "(\\d+@\\d+)-(.+)");
    for (Path other : Folders.children(locked.resolveSibling(""))) {
      Matcher name = names.matcher(FileNames.nameOf(other));
      if (!name.matches() || other.equals(file)) {
        continue;
      } else if (name.group(2).equals(Host.name())) {
        if (ProcessTable.isAlive(name.group(1))) {
          throw AppendFile.inUse(locked);
        }
      } else if (isFresh(other)) {
        throw new BatchException(
            "a runner on %s is using %s; if it has died, try again in a minute"
                .formatted(name.group(2), locked));
      }
      Files.deleteIfExists(other);
    }
  }

  /** Goes by the file system's times, so that this host's clock plays no part. */
  private boolean isFresh(Path other) throws IOException {
    try {
      return Files.getLastModifiedTime(file).toMillis()
              - Files.getLastModifiedTime(other).toMillis()
          < 1000 * LIFETIME_SECONDS;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private synchronized void touch() {
    try {
      if (!toucher.isShutdown()) {
        Files.write(file, new byte[1]);
      }
    } catch (IOException e) {
      // The log is on the same file system, and writing to it reports the fault.
    }
  }

  @Override
  public synchronized void close() throws IOException {
    toucher.shutdown();
    Files.deleteIfExists(file);
  }
}
