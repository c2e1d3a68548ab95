package dev.baton.batch.journal;

import com.google.common.hash.Hashing;
import dev.baton.batch.BatchException;
import dev.baton.batch.files.Checksum;
import dev.baton.batch.process.Feed;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.system.FileNames;
import java.io.IOException;
import java.util.TreeMap;

/**
 * Names jobs by what they do, not by where they stand in the input. Journals store these numbers,
 * so the way they are computed is part of the journal's format and must never change.
 */
public final class Identities {
  private final LongIntMap occurrences = new LongIntMap();

  private final long folder;

  /** For the jobs of the {@link Folder} with this id. */
  public Identities(long folder) {
    this.folder = folder;
  }

  /** The id of the next job. The second of two identical jobs has an id of its own. */
  public long next(JobSpec job) {
    StringBuilder text = new StringBuilder();
    append(text, job.name());
    append(text, job.command());
    append(text, FileNames.text(job.directory()));
    new TreeMap<>(job.environment()).forEach((name, value) -> append(text, name + "=" + value));
    if (job.feed() != null) {
      text.append('<').append(checksum(job.feed()));
    }
    if (folder != 0) {
      text.append('@').append(folder);
    }
    long content = fingerprint(text.toString());
    int occurrence = occurrences.get(content) + 1;
    occurrences.put(content, occurrence);
    return occurrence == 1 ? content : fingerprint(content + "#" + occurrence);
  }

  /**
   * Stands for one job's success in one run. A job's lineage is the sum of its prerequisites'
   * stamps, so it changes whenever one of them is run again.
   */
  public static long stamp(long run, long id) {
    return fingerprint(run + "/" + id);
  }

  private static long checksum(Feed feed) {
    Checksum content = new Checksum();
    byte[] chunk = new byte[(int) Math.min(feed.size(), 1 << 16)];
    try {
      for (long position = 0; position < feed.size(); ) {
        int count = feed.read(position, chunk, chunk.length);
        content.add(chunk, count);
        position += count;
      }
    } catch (IOException e) {
      throw new BatchException("read the input", e);
    }
    return content.value();
  }

  private static void append(StringBuilder text, String field) {
    text.append(field.length()).append(':').append(field);
  }

  static long fingerprint(String text) {
    return Hashing.farmHashFingerprint64().hashBytes(Bytes.encode(text)).asLong();
  }
}
