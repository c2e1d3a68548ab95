package dev.baton.batch.input;

import dev.baton.batch.BatchException;
import dev.baton.batch.template.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two sources of rows, side by side. */
public abstract class Combination implements Rows {
  private final List<String> columns;

  private Combination(Rows left, Rows right) {
    columns = concatenate(left.columns(), right.columns());
    for (String column : right.columns()) {
      if (!column.isEmpty() && left.columns().contains(column)) {
        throw new BatchException("two inputs have a column named \"" + column + "\"");
      }
    }
  }

  /** Every pair, with the right side varying fastest. Only that side is held in memory. */
  public static Rows product(Rows left, Rows right) {
    List<Row> inner = right.toList();
    return new Combination(left, right) {
      private @Nullable Row outer;
      private int index;

      @Override
      public @Nullable Row next() {
        if (inner.isEmpty()) {
          return null;
        }
        if (index == 0) {
          outer = left.next();
        }
        Row pair = join(outer, inner.get(index));
        index = (index + 1) % inner.size();
        return pair;
      }
    };
  }

  /** First with first and so on, until either side ends. */
  public static Rows zip(Rows left, Rows right) {
    return new Combination(left, right) {
      @Override
      public @Nullable Row next() {
        return join(left.next(), right.next());
      }
    };
  }

  /** First with first and so on, until the longest ends; the others start again. */
  public static Rows link(List<Rows> sources) {
    List<List<Row>> all = sources.stream().map(Rows::toList).toList();
    int longest = all.stream().mapToInt(List::size).max().orElse(0);
    Rows linked = recycled(sources.get(0).columns(), all.get(0), longest);
    for (int i = 1; i < all.size(); i++) {
      linked = zip(linked, recycled(sources.get(i).columns(), all.get(i), longest));
    }
    return linked;
  }

  private static Rows recycled(List<String> columns, List<Row> rows, int length) {
    return new Rows() {
      private int index;

      @Override
      public List<String> columns() {
        return columns;
      }

      @Override
      public @Nullable Row next() {
        return index == length || rows.isEmpty() ? null : rows.get(index++ % rows.size());
      }
    };
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  final @Nullable Row join(@Nullable Row left, @Nullable Row right) {
    return left == null || right == null
        ? null
        : new Row(columns, concatenate(left.values(), right.values()));
  }

  private static List<String> concatenate(List<String> left, List<String> right) {
    List<String> both = new ArrayList<>(left);
    both.addAll(right);
    return List.copyOf(both);
  }
}
