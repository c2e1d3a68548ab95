package dev.baton.batch.process;

import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The environment as the user had it. The launcher changes some variables for the JVM's sake, lists
 * their names in {@code BATON_SAVED}, and keeps each old value in {@code BATON_SAVED_NAME}.
 */
final class UserEnvironment {
  static final String PREFIX = "BATON_SAVED_";
  private static final String NAMES = "BATON_SAVED";

  private UserEnvironment() {}

  /**
   * Undoes the launcher's changes in a copy of this JVM's variables.
   *
   * @param rename given what the map holds for a saved variable, returns what it should hold under
   *     the user's name
   */
  static <T> void restore(Map<String, T> variables, UnaryOperator<T> rename) {
    variables.remove(NAMES);
    for (String name : System.getenv().getOrDefault(NAMES, "").split(" ", -1)) {
      variables.remove(name);
      T saved = variables.remove(PREFIX + name);
      if (saved != null) {
        variables.put(name, rename.apply(saved));
      }
    }
  }
}
