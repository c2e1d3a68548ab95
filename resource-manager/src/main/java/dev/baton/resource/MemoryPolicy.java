package dev.baton.resource;

/** Which nodes the kernel takes a thread's new pages from. See set_mempolicy(2). */
public record MemoryPolicy(Mode mode, IdSet nodes) {
  /** The node of the CPU that first touches a page. */
  public static final MemoryPolicy DEFAULT = new MemoryPolicy(Mode.DEFAULT, IdSet.of());

  /** The kernel's modes. */
  public enum Mode {
    DEFAULT(0),
    PREFERRED(1),
    BIND(2),
    INTERLEAVE(3),
    LOCAL(4),
    PREFERRED_MANY(5),
    WEIGHTED_INTERLEAVE(6);

    final int number;

    Mode(int number) {
      this.number = number;
    }
  }

  /** This node while it has room, then others. */
  public static MemoryPolicy preferred(int node) {
    return new MemoryPolicy(Mode.PREFERRED, IdSet.of(node));
  }

  /** Only these nodes, even if the process is then killed for want of memory. */
  public static MemoryPolicy bind(IdSet nodes) {
    return new MemoryPolicy(Mode.BIND, nodes);
  }

  /** These nodes in turn, page by page. */
  public static MemoryPolicy interleave(IdSet nodes) {
    return new MemoryPolicy(Mode.INTERLEAVE, nodes);
  }
}
