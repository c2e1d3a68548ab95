package dev.baton.cli.trace;

import dev.baton.batch.BatchException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/** A recording's events, one at a time and in no order, up to its end or the first damage. */
final class RecordingReader implements Closeable {
  private static final int MAGIC = 0x464c5200; // "FLR\0"

  /** Where the header has its start time. The API only gives that by reading every event. */
  private static final int START_OFFSET = 32;

  private final Path path;
  private final RecordingFile file;
  private final Instant start;
  private @Nullable String damage;

  private RecordingReader(Path path, RecordingFile file, Instant start) {
    this.path = path;
    this.file = file;
    this.start = start;
  }

  static RecordingReader open(Path path) {
    ByteBuffer header;
    try (InputStream bytes = Files.newInputStream(path)) {
      header = ByteBuffer.wrap(bytes.readNBytes(START_OFFSET + Long.BYTES));
    } catch (IOException e) {
      throw new BatchException("read " + path, e);
    }
    if (header.limit() == 0) {
      throw new BatchException(
          path
              + " is empty: a JVM writes it on exit, or on jcmd PID JFR.dump"
              + TraceCommand.HOW_TO_RECORD);
    }
    if (header.limit() < START_OFFSET + Long.BYTES || header.getInt(0) != MAGIC) {
      throw new BatchException(path + " is not a flight recording" + TraceCommand.HOW_TO_RECORD);
    }
    try {
      return new RecordingReader(
          path, new RecordingFile(path), Instant.ofEpochSecond(0, header.getLong(START_OFFSET)));
    } catch (IOException | RuntimeException | InternalError e) {
      throw new BatchException(path + " is cut short or damaged" + TraceCommand.HOW_TO_RECORD);
    }
  }

  Instant start() {
    return start;
  }

  @Nullable RecordedEvent next() {
    try {
      return file.hasMoreEvents() ? file.readEvent() : null;
    } catch (IOException | RuntimeException | InternalError e) {
      // The JDK's parser throws all three for bytes that make no sense.
      damage = path + " is cut short or damaged, and was read only up to there";
      return null;
    }
  }

  Optional<String> damage() {
    return Optional.ofNullable(damage);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
