package dev.baton.batch.input;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.JobSource;
import dev.baton.batch.process.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job for each block of the input, which it reads on its standard input. */
public final class PipeJobs implements JobSource {
  private final Iterator<Path> files;
  private final JobMaker maker;
  private final Opener opener;
  private @Nullable Blocks blocks;
  private String name = "";
  private long count;

  private interface Opener {
    Blocks open(Path file) throws IOException;
  }

  private PipeJobs(List<Path> files, Recipe recipe, Opener opener) {
    this.files = files.iterator();
    this.opener = opener;
    maker = new JobMaker(recipe, List.of(), Grouping.SINGLE, false);
  }

  /** Reads each file once, from start to end; {@code -} is stdin. */
  public static PipeJobs ofStreams(
      List<Path> files, Recipe recipe, Cutting cutting, @Nullable Path temporaryFolder) {
    long usual = cutting.records() > 0 ? 0 : cutting.size();
    return new PipeJobs(
        files,
        recipe,
        file ->
            new Blocks(
                new UncutStream(
                    file.toString().equals("-") ? System.in : Files.newInputStream(file),
                    temporaryFolder,
                    usual),
                cutting,
                false,
                1));
  }

  /** Reads only around the cuts of regular files, and leaves the rest to each job's own thread. */
  public static PipeJobs ofParts(List<Path> files, Recipe recipe, Cutting cutting, int slots) {
    for (Path file : files) {
      if (Files.exists(file) ? !Files.isRegularFile(file) : file.toString().equals("-")) {
        throw new BatchException(
            "--pipepart needs a regular file, and " + file + " is not one; use --pipe");
      }
    }
    return new PipeJobs(
        files, recipe, file -> new Blocks(new UncutFile(file), cutting, true, slots));
  }

  @Override
  public @Nullable Job next() {
    try {
      while (blocks != null || files.hasNext()) {
        if (blocks == null) {
          Path file = files.next();
          name = file.toString().equals("-") ? "stdin" : file.toString();
          blocks = opener.open(file);
        }
        Feed block = blocks.next();
        if (block != null) {
          return maker.make(List.of(), ++count, block);
        }
        blocks = null;
      }
      return null;
    } catch (IOException e) {
      throw new BatchException("read " + name, e);
    }
  }
}
