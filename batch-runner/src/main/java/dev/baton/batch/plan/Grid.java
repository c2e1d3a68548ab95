package dev.baton.batch.plan;

import dev.baton.batch.BatchException;
import dev.baton.batch.template.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a step is repeated over: the rows of its table, times the values of each parameter of its
 * matrix. Each of these is an axis, and the last varies fastest.
 */
final class Grid {
  /**
   * A table or a parameter.
   *
   * @param identity what it shares with the same axis of another step
   * @param positions the position of each label
   */
  private record Axis(
      Object identity,
      List<String> columns,
      List<Row> rows,
      List<String> labels,
      Map<String, Integer> positions) {
    static Axis of(Object identity, List<String> columns, List<Row> rows, List<String> labels) {
      Map<String, Integer> positions = new HashMap<>();
      labels.forEach(label -> positions.put(label, positions.size()));
      return new Axis(identity, columns, rows, labels, positions);
    }
  }

  private final List<Axis> axes = new ArrayList<>();
  private final List<String> columns = new ArrayList<>();
  private long size = 1;

  Grid(Section step, @Nullable Sheet sheet) {
    if (sheet != null) {
      add(Axis.of(sheet.file(), sheet.columns(), sheet.rows(), sheet.labels()));
    }
    if (step.has("matrix")) {
      Section matrix = step.section("matrix");
      matrix.keys().forEach(name -> add(parameter(matrix, name)));
    }
  }

  private Axis parameter(Section matrix, String name) {
    List<String> values = matrix.texts(name);
    if (!name.matches("\\p{L}[\\p{L}\\d_-]*")) {
      throw matrix.refusal(
          name, "\"" + name + "\" cannot name a parameter; use letters, digits, _ and -");
    } else if (columns.contains(name)) {
      throw matrix.refusal(name, name + " is both a parameter and a column of the table");
    } else if (values.isEmpty() || Set.copyOf(values).size() < values.size()) {
      throw matrix.refusal(name, name + " needs at least one value, and none of them twice");
    }
    return Axis.of(
        name,
        List.of(name),
        values.stream().map(value -> new Row(List.of(name), List.of(value))).toList(),
        values.stream().map(value -> name + "=" + value).toList());
  }

  private void add(Axis axis) {
    axes.add(axis);
    columns.addAll(axis.columns());
    size = Math.min(size * axis.rows().size(), Integer.MAX_VALUE);
  }

  int size() {
    return (int) size;
  }

  /** Null for a step that is not repeated. */
  @Nullable List<String> columns() {
    return axes.isEmpty() ? null : columns;
  }

  Row row(int index) {
    if (axes.size() <= 1) {
      return axes.isEmpty() ? Row.EMPTY : axes.get(0).rows().get(index);
    }
    List<String> values = new ArrayList<>();
    int[] place = place(index);
    for (int axis = 0; axis < place.length; axis++) {
      values.addAll(axes.get(axis).rows().get(place[axis]).values());
    }
    return new Row(columns, values);
  }

  /** Such as {@code [s1,k=21]}; empty for a step that is not repeated. */
  String label(int index) {
    StringBuilder label = new StringBuilder();
    int[] place = place(index);
    for (int axis = 0; axis < place.length; axis++) {
      label.append(axis == 0 ? '[' : ',').append(axes.get(axis).labels().get(place[axis]));
    }
    return axes.isEmpty() ? "" : label.append(']').toString();
  }

  /** The position on each axis. */
  private int[] place(int index) {
    int[] place = new int[axes.size()];
    for (int axis = place.length - 1; axis >= 0; axis--) {
      place[axis] = index % axes.get(axis).rows().size();
      index /= axes.get(axis).rows().size();
    }
    return place;
  }

  /** How many of this grid's jobs agree with each job of {@code other}. */
  long countAgreeing(Grid other) {
    long count = 1;
    for (Axis axis : axes) {
      count *= other.find(axis) < 0 ? axis.rows().size() : 1;
    }
    return count;
  }

  /** This grid's jobs that agree with one of {@code other} on every axis that the two share. */
  List<Integer> agreeing(Grid other, int otherIndex) {
    int[] otherPlace = other.place(otherIndex);
    List<Integer> indexes = List.of(0);
    for (Axis axis : axes) {
      int length = axis.rows().size();
      int from = 0;
      int to = length;
      int shared = other.find(axis);
      if (shared >= 0) {
        String label = other.axes.get(shared).labels().get(otherPlace[shared]);
        from = axis.positions().getOrDefault(label, -1);
        to = from + 1;
        if (from < 0) {
          throw new BatchException("the step before it has no job with " + label);
        }
      }
      List<Integer> longer = new ArrayList<>();
      for (int index : indexes) {
        for (int position = from; position < to; position++) {
          longer.add(index * length + position);
        }
      }
      indexes = longer;
    }
    return indexes;
  }

  private int find(Axis wanted) {
    for (int axis = 0; axis < axes.size(); axis++) {
      if (axes.get(axis).identity().equals(wanted.identity())) {
        return axis;
      }
    }
    return -1;
  }
}
