package dev.baton.batch.process;

import java.util.Map;
import java.util.Set;

/**
 * The environment as the user had it. The launcher sets {@code LC_ALL} for the JVM's sake, and jobs
 * must not see that: it changes how {@code sort} sorts.
 */
public final class UserEnvironment {
  /** Where the launcher saves the user's {@code LC_ALL}; empty if there was none. */
  public static final String SAVED_LOCALE = "BATON_USER_LC_ALL";

  private UserEnvironment() {}

  /** The variables of this JVM that a child must not inherit. */
  static Set<String> hidden() {
    return System.getenv(SAVED_LOCALE) == null ? Set.of() : Set.of(SAVED_LOCALE, "LC_ALL");
  }

  /** The variables that take their place. */
  static Map<String, String> restored() {
    String locale = System.getenv(SAVED_LOCALE);
    return locale == null || locale.isEmpty() ? Map.of() : Map.of("LC_ALL", locale);
  }
}
