package dev.baton.internal;

/** Keeps a subclass's fields off the cache line of whatever object lies before it in memory. */
@SuppressWarnings("unused")
public abstract class Padded {
  // The JVM would otherwise move a subclass's field into the gap behind the header.
  private int gap;
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;
}
