package dev.baton.resource;

import java.util.AbstractSet;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An immutable, ascending set of CPU or node numbers. Its text is the kernel's: {@code 0-3,8}.
 * Numbers have gaps on real machines, so they are no dense index.
 */
public final class IdSet extends AbstractSet<Integer> {
  /** The largest number: eight times what Linux can be built for. */
  public static final int MAX_ID = 65_535;

  private final BitSet bits;

  IdSet(BitSet bits) {
    this.bits = bits;
  }

  /** Returns the set of the given numbers. */
  public static IdSet of(int... ids) {
    BitSet bits = new BitSet();
    for (int id : ids) {
      bits.set(checked(id));
    }
    return new IdSet(bits);
  }

  /** Returns the set of the given numbers. */
  public static IdSet copyOf(Collection<Integer> ids) {
    BitSet bits = new BitSet();
    for (int id : ids) {
      bits.set(checked(id));
    }
    return new IdSet(bits);
  }

  /**
   * Reads a list such as {@code 0-3,8}. Blank text is the empty set.
   *
   * @throws IllegalArgumentException if the text is no such list
   */
  public static IdSet parse(String list) {
    BitSet bits = new BitSet();
    String text = list.trim();
    if (text.isEmpty()) {
      return new IdSet(bits);
    }
    try {
      for (String range : text.split(",", -1)) {
        int dash = range.indexOf('-');
        int last = checked(Integer.parseInt(range.substring(dash + 1).trim()));
        int first = dash < 0 ? last : Integer.parseInt(range.substring(0, dash).trim());
        if (first > last) {
          throw new IllegalArgumentException(range + " runs backwards");
        }
        bits.set(first, last + 1);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          '"' + text + "\" is not a list such as 0-3,8 of numbers up to " + MAX_ID, e);
    }
    return new IdSet(bits);
  }

  /** Returns the numbers that are in both sets. */
  public IdSet intersect(IdSet other) {
    BitSet result = (BitSet) bits.clone();
    result.and(other.bits);
    return new IdSet(result);
  }

  /** Returns the numbers that are in either set. */
  public IdSet union(IdSet other) {
    BitSet result = (BitSet) bits.clone();
    result.or(other.bits);
    return new IdSet(result);
  }

  /** Returns the numbers that are in this set and not in the other. */
  public IdSet minus(IdSet other) {
    BitSet result = (BitSet) bits.clone();
    result.andNot(other.bits);
    return new IdSet(result);
  }

  @Override
  public boolean contains(@Nullable Object id) {
    return id instanceof Integer number && number >= 0 && bits.get(number);
  }

  @Override
  public int size() {
    return bits.cardinality();
  }

  @Override
  public Iterator<Integer> iterator() {
    return new Iterator<>() {
      private int next = bits.nextSetBit(0);

      @Override
      public boolean hasNext() {
        return next >= 0;
      }

      @Override
      public Integer next() {
        if (next < 0) {
          throw new NoSuchElementException();
        }
        int id = next;
        next = bits.nextSetBit(id + 1);
        return id;
      }
    };
  }

  @Override
  public String toString() {
    StringJoiner list = new StringJoiner(",");
    for (int first = bits.nextSetBit(0); first >= 0; ) {
      int last = bits.nextClearBit(first) - 1;
      list.add(first == last ? Integer.toString(first) : first + "-" + last);
      first = bits.nextSetBit(last + 1);
    }
    return list.toString();
  }

  /** The set as the kernel's calls take it. */
  long[] toMask() {
    return bits.toLongArray();
  }

  private static int checked(int id) {
    if (id < 0 || id > MAX_ID) {
      throw new IllegalArgumentException(id + " is not a number from 0 to " + MAX_ID);
    }
    return id;
  }
}
