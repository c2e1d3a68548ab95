package dev.baton.batch.input;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.process.Feed;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.Row;
import dev.baton.batch.template.Template;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fills a recipe's templates. */
final class JobMaker {
  private final Grouping grouping;
  private final List<String> columns;
  private final @Nullable Template command;
  private final List<Template> inputs;
  private final List<Template> outputs;
  private final @Nullable Template directory;
  private final @Nullable Template tag;

  /**
   * Reads the templates.
   *
   * @param appendsValues whether a command that uses no value gets them at its end
   */
  JobMaker(Recipe recipe, List<String> columns, Grouping grouping, boolean appendsValues) {
    this.grouping = grouping;
    this.columns = columns;
    Function<String, Template> plain = text -> Template.plain(text, columns, recipe.marker());
    command =
        recipe.command() == null ? null : parse(recipe.command(), recipe.marker(), appendsValues);
    inputs = recipe.inputs().stream().map(plain).toList();
    outputs = recipe.outputs().stream().map(plain).toList();
    directory = recipe.directory() == null ? null : plain.apply(recipe.directory());
    tag = recipe.tag() == null ? null : plain.apply(recipe.tag());
    if (picksValues() && grouping.rows() > 1 && (grouping.spread() > 0 || !columns.isEmpty())) {
      throw new BatchException(
          "a job gets several rows, and {1} or {name} would pass on only the first; use {}, or -N with {1}, {2} and no header");
    }
  }

  private Template parse(String text, String marker, boolean appendsValues) {
    Template parsed = Template.shell(text, columns, marker);
    return parsed.variesByJob() || !appendsValues
        ? parsed
        : Template.shell(text.stripTrailing() + " " + marker, columns, marker);
  }

  /** If so, a job's rows cannot be split between two commands. */
  boolean picksValues() {
    return command != null && command.picksValues();
  }

  String command(List<Row> rows) {
    Row row = join(rows);
    return command == null ? row.joined() : command.fill(row, width(rows), grouping.repeatsWords());
  }

  /** The job for some rows, which has this number in its list. */
  JobSpec make(List<Row> rows, long number, @Nullable Feed feed) {
    Row row = join(rows);
    Job.Builder job = Job.verbatim("", command(rows));
    inputs.forEach(input -> declare(input, rows, number, job::input));
    outputs.forEach(output -> declare(output, rows, number, job::output));
    if (directory != null) {
      job.directory(directory.fillPath(row, width(rows), number));
    }
    return JobSpec.of(job.build())
        .madeFrom(row, "", tag == null ? null : tag.fill(row, width(rows), false), feed);
  }

  /** Declares a file for each row, unless the template picks from the values of all. */
  private void declare(Template path, List<Row> rows, long number, Consumer<Path> files) {
    if (!path.picksValues() && !rows.isEmpty()) {
      rows.forEach(row -> files.accept(path.fillPath(row, 0, number)));
    } else {
      files.accept(path.fillPath(join(rows), width(rows), number));
    }
  }

  private Row join(List<Row> rows) {
    if (grouping.rows() == 0 || rows.isEmpty()) {
      return Row.EMPTY;
    }
    return rows.size() == 1
        ? rows.get(0)
        : new Row(List.of(), rows.stream().flatMap(row -> row.values().stream()).toList());
  }

  /** How many values a job has if the input does not end first. */
  private long width(List<Row> rows) {
    return rows.isEmpty() ? 0 : (long) grouping.rows() * rows.get(0).values().size();
  }
}
