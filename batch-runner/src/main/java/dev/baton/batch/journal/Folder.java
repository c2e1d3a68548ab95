package dev.baton.batch.journal;

import dev.baton.batch.system.FileNames;
import java.nio.file.Path;
import java.util.List;

/**
 * The folder that a run's jobs work in. The same command is another job in another folder.
 *
 * @param id 0 for the first folder of a log; part of the identity of the jobs in any other
 * @param absolute where it is
 * @param relative the way to it from the log's folder, which holds when the two move together
 */
public record Folder(long id, String absolute, String relative) {
  /**
   * Finds {@code directory} among the folders that a log knows, oldest first, or gives it an id.
   */
  static Folder identify(Path directory, Path log, List<Folder> known) {
    Path real = FileNames.canonical(directory);
    String absolute = FileNames.text(real);
    String relative = FileNames.text(FileNames.canonical(log).resolveSibling("").relativize(real));
    long id = known.isEmpty() ? 0 : Identities.fingerprint(known.size() + ":" + absolute);
    int best = 1;
    for (Folder folder : known) {
      int likeness =
          (folder.relative.equals(relative) ? 2 : 0) + (folder.absolute.equals(absolute) ? 1 : 0);
      if (likeness >= best) {
        best = likeness;
        id = folder.id;
      }
    }
    return new Folder(id, absolute, relative);
  }
}
