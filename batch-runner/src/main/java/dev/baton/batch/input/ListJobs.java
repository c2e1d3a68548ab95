package dev.baton.batch.input;

import dev.baton.batch.Job;
import dev.baton.batch.JobSource;
import dev.baton.batch.spec.Independence;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.Row;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A job for each row, or for each group of rows. Without a template, the row is the command. */
public final class ListJobs implements JobSource {
  private final Rows rows;
  private final Recipe recipe;
  private final JobMaker maker;
  private final Groups groups;
  private long count;
  private long size = UNKNOWN_SIZE;

  /** Reads the rows as the jobs are needed. A command that uses no value gets them at its end. */
  public ListJobs(Rows rows, Recipe recipe, Grouping grouping) {
    this.rows = rows;
    this.recipe = recipe;
    maker = new JobMaker(recipe, rows.columns(), grouping, true);
    groups = new Groups(this::nextRow, grouping, maker);
  }

  /** Reads input that can be read twice through once, so that a bad row stops nothing halfway. */
  public static ListJobs checked(Supplier<ListJobs> opener) {
    ListJobs trial = opener.get();
    if (trial.declaresInputs()) {
      return trial;
    }
    Independence independence = new Independence();
    for (Job job = trial.next(); job != null; job = trial.next()) {
      independence.check(JobSpec.of(job));
    }
    ListJobs jobs = opener.get();
    jobs.size = trial.count;
    return jobs;
  }

  /** If so, one job may have to wait for another, and the runner reads the whole list first. */
  public boolean declaresInputs() {
    return !recipe.inputs().isEmpty();
  }

  @Override
  public @Nullable Job next() {
    List<Row> group = groups.next();
    return group.isEmpty() ? null : maker.make(group, ++count, null);
  }

  private @Nullable Row nextRow() {
    Row row = rows.next();
    while (row != null && recipe.command() == null && isComment(row.joined())) {
      row = rows.next();
    }
    return row;
  }

  private static boolean isComment(String command) {
    return command.stripLeading().startsWith("#") && command.indexOf('\n') < 0;
  }

  @Override
  public long size() {
    return size;
  }
}
