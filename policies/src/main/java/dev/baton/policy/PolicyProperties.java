package dev.baton.policy;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.Properties;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Reads policies from properties such as {@code baton.schedulers.web.max-in-flight=200}.
 *
 * <p>The last part of a property's name is a key of {@link SchedulerPolicy}, in any case and with
 * or without hyphens and underscores, or else {@code preset}. What stands between the {@link
 * #PREFIX} and the key is the scheduler's name. Other properties are ignored.
 *
 * <p>System properties of this form override the policy of each scheduler as it is created.
 */
public final class PolicyProperties {
  /** How the names of the properties begin. */
  public static final String PREFIX = "baton.schedulers.";

  private PolicyProperties() {}

  /**
   * Returns the policy of one scheduler: its preset, or the defaults, with the keys that are given.
   *
   * @throws IllegalArgumentException naming an unknown key, or a bad value and what is allowed
   */
  public static SchedulerPolicy read(Properties properties, String scheduler) {
    return change(SchedulerPolicy.builder().name(scheduler).build(), properties, true);
  }

  /**
   * Returns a policy with the keys that the properties give for its name.
   *
   * @throws IllegalArgumentException as {@link #read} does; also if they name another preset than
   *     the policy's, since a program relies on its preset's order and limits
   */
  public static SchedulerPolicy override(SchedulerPolicy policy, Properties properties) {
    return change(policy, properties, false);
  }

  /**
   * Returns the names of the schedulers that the properties speak of.
   *
   * @throws IllegalArgumentException if a property has the prefix, but not both a name and a key
   */
  public static SortedSet<String> schedulers(Properties properties) {
    SortedSet<String> names = new TreeSet<>();
    for (String property : properties.stringPropertyNames()) {
      if (property.startsWith(PREFIX)) {
        names.add(schedulerOf(property));
      }
    }
    return names;
  }

  private static SchedulerPolicy change(
      SchedulerPolicy policy, Properties properties, boolean mayChoosePreset) {
    // Every scheduler is created through here, so the usual case loads no further class.
    if (!schedulers(properties).contains(policy.name())) {
      return policy;
    }
    try {
      Map<PolicyKey, String> values = valuesFor(policy.name(), properties);
      String preset = values.get(PolicyKey.PRESET);
      SchedulerPolicy.Builder builder =
          preset == null ? policy.toBuilder() : withPreset(policy, preset, values, mayChoosePreset);
      values.forEach((key, text) -> key.set(builder, text));
      return builder.build();
    } catch (IllegalArgumentException refusal) {
      throw new IllegalArgumentException(
          PREFIX + policy.name() + ": " + refusal.getMessage(), refusal);
    }
  }

  private static String schedulerOf(String property) {
    int lastDot = property.lastIndexOf('.');
    if (lastDot <= PREFIX.length()) {
      throw new IllegalArgumentException(property + " is not of the form " + PREFIX + "NAME.KEY");
    }
    return property.substring(PREFIX.length(), lastDot);
  }

  private static Map<PolicyKey, String> valuesFor(String scheduler, Properties properties) {
    Map<PolicyKey, String> values = new EnumMap<>(PolicyKey.class);
    for (String property : new TreeSet<>(properties.stringPropertyNames())) {
      if (property.startsWith(PREFIX) && schedulerOf(property).equals(scheduler)) {
        PolicyKey key = PolicyKey.named(property.substring(property.lastIndexOf('.') + 1));
        String text = requireNonNull(properties.getProperty(property)).strip();
        String other = values.put(key, text);
        if (other != null && !other.equals(text)) {
          throw new IllegalArgumentException(key + " is given as both " + other + " and " + text);
        }
      }
    }
    return values;
  }

  private static SchedulerPolicy.Builder withPreset(
      SchedulerPolicy policy, String text, Map<PolicyKey, String> values, boolean mayChoose) {
    SchedulerPolicy preset =
        switch (PolicyKey.plain(text)) {
          case "defaults" -> SchedulerPolicy.defaults();
          case "background" -> SchedulerPolicy.background();
          case "serial" -> SchedulerPolicy.serial();
          case "fixedpool" -> SchedulerPolicy.fixedPool(1);
          default ->
              throw PolicyKey.PRESET.refusal(text, "defaults, background, fixed-pool, serial");
        };
    if (!mayChoose) {
      if (preset.isPreset() != policy.isPreset() || preset.isSerial() != policy.isSerial()) {
        throw PolicyKey.PRESET.refusal(text, "only the preset that the program chose");
      }
      return preset == SchedulerPolicy.defaults() || preset.isPreset()
          ? policy.toBuilder()
          : policy.toBuilder().contextPriority(preset.contextPriority());
    }
    if (preset.isPreset() && !preset.isSerial() && !values.containsKey(PolicyKey.MAX_IN_FLIGHT)) {
      throw PolicyKey.PRESET.refusal(text, "a fixed pool only with maxInFlight, which is its size");
    }
    return preset.toBuilder().name(policy.name());
  }
}
