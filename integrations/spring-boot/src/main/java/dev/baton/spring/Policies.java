package dev.baton.spring;

import dev.baton.policy.PolicyProperties;
import dev.baton.policy.SchedulerPolicy;
import java.util.Map;
import java.util.Properties;
import java.util.SortedSet;
import java.util.TreeSet;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** The policies that an application's settings give under {@code baton.schedulers}. */
final class Policies {
  private final Environment environment;
  private final Properties properties = new Properties();
  private final SortedSet<String> names = new TreeSet<>();

  Policies(Environment environment) {
    this.environment = environment;
    Map<String, String> settings =
        Binder.get(environment)
            .bind("baton.schedulers", Bindable.mapOf(String.class, String.class))
            .orElseGet(Map::of);
    settings.forEach(
        (key, value) -> {
          if (value.isEmpty() && !key.contains(".")) {
            names.add(key); // A name with no keys below it.
          } else {
            // A list in YAML comes as one setting for each element, which ends in its index.
            properties.merge(
                PolicyProperties.PREFIX + key.replaceFirst("\\.\\d+$", ""),
                value,
                (earlier, next) -> earlier + "," + next);
          }
        });
    names.addAll(PolicyProperties.schedulers(properties));
  }

  SortedSet<String> names() {
    return names;
  }

  /** Without a preset, a scheduler that replaces a pool starts from that pool's limits. */
  SchedulerPolicy of(String name) {
    if (!properties.containsKey(PolicyProperties.PREFIX + name + ".preset")) {
      for (Role role : Role.values()) {
        if (role.scheduler(environment).equals(name)) {
          return PolicyProperties.override(role.limits(environment).name(name).build(), properties);
        }
      }
    }
    return PolicyProperties.read(properties, name);
  }
}
