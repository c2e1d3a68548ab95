package dev.baton;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Where a schedule group's work should run. A preference: idle nodes may help. */
public final class Location {
  private static final Location ANYWHERE = new Location(-1);

  private final int node;

  private Location(int node) {
    this.node = node;
  }

  public static Location anywhere() {
    return ANYWHERE;
  }

  /** Returns the NUMA node that the operating system gives this number. */
  public static Location node(int node) {
    if (node < 0) {
      throw new IllegalArgumentException("node is " + node + "; allowed: 0 or more");
    }
    return new Location(node);
  }

  /** The node, unless this is {@link #anywhere()}. */
  public OptionalInt nodeId() {
    return node < 0 ? OptionalInt.empty() : OptionalInt.of(node);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location location && location.node == node;
  }

  @Override
  public int hashCode() {
    return node;
  }

  @Override
  public String toString() {
    return node < 0 ? "anywhere" : "node " + node;
  }
}
