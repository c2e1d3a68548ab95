package dev.baton.micrometer;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A value for each name, up to a limit, since a program may make up a name for each request. */
final class Names<V> {
  private static final int MOST = 100;
  private static final String THE_REST = "other";

  private final Map<String, V> values = new ConcurrentHashMap<>();
  private final Function<String, V> maker;

  Names(Function<String, V> maker) {
    this.maker = maker;
  }

  V get(String name) {
    V known = values.get(name);
    return known != null
        ? known
        : values.computeIfAbsent(values.size() < MOST ? name : THE_REST, maker);
  }

  Collection<V> all() {
    return values.values();
  }
}
