package dev.baton.batch.resume;

import dev.baton.batch.files.Disk;
import dev.baton.batch.files.FileState;
import dev.baton.batch.files.FileState.Role;
import dev.baton.batch.journal.History;
import dev.baton.batch.journal.Past;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.spec.JobSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A journal of version 1 says nothing of files. Its finished jobs are taken to have read and left
 * the files as they are when a later Baton first resumes it.
 */
public final class Adoption {
  private Adoption() {}

  /** The attempt with its files filled in. A file that is left out makes the job run again. */
  public static Past of(Past past, JobSpec job, History history, Disk disk) {
    List<FileState> files = new ArrayList<>();
    job.inputPaths().forEach(input -> add(files, Role.INPUT, input, disk));
    for (String output : past.state() == State.SUCCEEDED ? job.outputPaths() : List.<String>of()) {
      // If another job has written it since, it is not this one's.
      if (history.roleOf(output) == null) {
        add(files, Role.WRITTEN, output, disk);
      }
    }
    return new Past(past.state(), past.number(), past.run(), past.lineage(), files);
  }

  private static void add(List<FileState> files, Role role, String path, Disk disk) {
    try {
      FileState state = disk.read(role, path);
      if (state.size() != FileState.MISSING) {
        files.add(state);
      }
    } catch (IOException e) {
      files.add(FileState.bare(role, path, FileState.UNKNOWN));
    }
  }
}
