package dev.baton.batch.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.baton.batch.files.FileState.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Whose files lie where a job's outputs go.
 *
 * @param created those that an earlier job created, which alone may be set aside
 * @param others those that other jobs declare, inside this job's folders
 */
public record Ownership(Set<String> created, Set<String> others) {
  public static final Ownership NONE = new Ownership(Set.of(), Set.of());

  /** This, with the further files at {@code outputs} that a job is known to have created. */
  public Ownership with(
      Disk disk, List<String> outputs, Function<String, @Nullable Role> lastRole) {
    Set<String> all = new HashSet<>(created);
    for (String output : outputs) {
      Role role = lastRole.apply(output);
      if (role == Role.CREATED || role == Role.PENDING) {
        all.add(output);
        try {
          for (Path root : List.of(disk.resolve(output), Backup.of(disk.resolve(output)).place())) {
            for (String entry : DeclaredOutput.inside(root, output, others, NOFOLLOW_LINKS)) {
              Role inner = role == Role.PENDING ? role : lastRole.apply(entry);
              if (inner == Role.CREATED || inner == Role.PENDING) {
                all.add(entry);
              }
            }
          }
        } catch (IOException e) {
          // The job will fail at the same folder, and say why.
        }
      }
    }
    return all.equals(created) ? this : new Ownership(Set.copyOf(all), others);
  }
}
