package dev.baton.batch.slurm;

import dev.baton.batch.BatchException;
import java.util.List;
import java.util.Map;

/** Refuses the options that would make a run lose track of its arrays, however they are given. */
final class SbatchGuard {
  private static final List<String> OWN_OPTIONS =
      List.of(
          "--job-name",
          "--array",
          "--output",
          "--error",
          "--wrap",
          "--wait",
          "--chdir",
          "--clusters");

  /** Their letters, also behind those of options that take no value, as in {@code -vM}. */
  private static final String OWN_LETTERS = "(?s)-[HOQhsv]*[JaoeDMW].*";

  /** The command line overrides the variables of the others. */
  private static final List<String> OWN_VARIABLES = List.of("SBATCH_CLUSTERS", "SBATCH_WAIT");

  private SbatchGuard() {}

  /** Whether this is one of them. sbatch takes any beginning of a long option's name. */
  static boolean isOwn(String option) {
    String name = option.split("=", -1)[0];
    return option.matches(OWN_LETTERS)
        || (name.startsWith("--") && OWN_OPTIONS.stream().anyMatch(own -> own.startsWith(name)));
  }

  static void check(List<String> options, Map<String, String> environment) {
    for (String option : options) {
      if (isOwn(option)) {
        throw new BatchException("Baton needs to set sbatch's " + option + " itself");
      }
    }
    for (String variable : OWN_VARIABLES) {
      if (!environment.getOrDefault(variable, "").isEmpty()) {
        throw new BatchException(variable + " would make Baton lose track of its arrays; unset it");
      }
    }
  }
}
