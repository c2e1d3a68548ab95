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
        Row pair = join(left.next(), right.next());
        if (pair != null) {
          left.gap().requireSame(right.gap());
        }
        return pair;
      }

      @Override
      public Gap gap() {
        return left.gap();
      }
    };
  }

  /** First with first and so on, until the longest ends; the others start again. */
  public static Rows link(List<Rows> sources) {
    List<Recycled> all = sources.stream().map(Recycled::new).toList();
    int longest = all.stream().mapToInt(source -> source.rows.size()).max().orElse(0);
    all.forEach(source -> source.length = longest);
    return all.stream().map(Rows.class::cast).reduce(Combination::zip).orElseThrow();
  }

  /** A source's rows, over and over until there have been {@code length}. */
  private static final class Recycled implements Rows {
    private final List<String> columns;
    private final List<Row> rows = new ArrayList<>();
    private final List<Gap> gaps = new ArrayList<>();
    private int length;
    private int index;

    Recycled(Rows source) {
      columns = source.columns();
      for (Row row = source.next(); row != null; row = source.next()) {
        rows.add(row);
        gaps.add(source.gap());
      }
    }

    @Override
    public List<String> columns() {
      return columns;
    }

    @Override
    public @Nullable Row next() {
      return index == length || rows.isEmpty() ? null : rows.get(index++ % rows.size());
    }

    @Override
    public Gap gap() {
      return gaps.get((index - 1) % gaps.size());
    }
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
