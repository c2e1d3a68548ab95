package dev.baton.parallel;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The list that {@code map} returns, in pages. G1 would put one long array straight into the old
 * generation, where each store costs a fence, and where it keeps its elements alive after its
 * death.
 */
final class Results<R extends @Nullable Object> extends AbstractList<R>
    implements RandomAccess, Serializable {
  private static final long serialVersionUID = 1L;

  private static final int PAGE_BITS = 15;
  private static final int PAGE = 1 << PAGE_BITS;

  private final transient @Nullable Object[][] pages;
  private final transient int size;

  Results(int size) {
    this.size = size;
    pages = new Object[(size + PAGE - 1) >>> PAGE_BITS][];
    for (int page = 0; page < pages.length; page++) {
      pages[page] = new Object[Math.min(PAGE, size - page * PAGE)];
    }
  }

  /** Where the page of an index starts. */
  static int pageStart(int index) {
    return index & -PAGE;
  }

  @Nullable Object[] pageOf(int index) {
    return pages[index >>> PAGE_BITS];
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // The pages hold what a mapper to R returned.
  public R get(int index) {
    return (R) pageOf(Objects.checkIndex(index, size))[index - pageStart(index)];
  }

  @Override
  public int size() {
    return size;
  }

  private Object writeReplace() {
    return new ArrayList<>(this);
  }
}
