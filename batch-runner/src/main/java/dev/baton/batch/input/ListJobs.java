package dev.baton.batch.input;

import dev.baton.batch.Job;
import dev.baton.batch.JobSource;
import dev.baton.batch.spec.Independence;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.Row;
import dev.baton.batch.template.Template;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A job for each row. Without a template, the row is the command. */
public final class ListJobs implements JobSource {
  private final Rows rows;
  private final @Nullable Template command;
  private final List<Template> inputs;
  private final List<Template> outputs;
  private long count;
  private long size = UNKNOWN_SIZE;

  /**
   * Reads the rows as the jobs are needed.
   *
   * @param template the command; if it uses no value, the values are added at its end
   * @param inputs templates of the files that each job reads
   * @param outputs templates of the files that each job must leave behind
   */
  public ListJobs(Rows rows, @Nullable String template, List<String> inputs, List<String> outputs) {
    this.rows = rows;
    this.command = template == null ? null : parse(template, rows.columns());
    this.inputs = inputs.stream().map(path -> Template.plain(path, rows.columns())).toList();
    this.outputs = outputs.stream().map(path -> Template.plain(path, rows.columns())).toList();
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
    return !inputs.isEmpty();
  }

  private static Template parse(String template, List<String> columns) {
    Template parsed = Template.shell(template, columns);
    return parsed.variesByJob()
        ? parsed
        : Template.shell(template.stripTrailing() + " {}", columns);
  }

  @Override
  public @Nullable Job next() {
    Row row = rows.next();
    while (row != null && command == null && isComment(row.joined())) {
      row = rows.next();
    }
    if (row == null) {
      return null;
    }
    Job.Builder job = Job.verbatim("", command == null ? row.joined() : command.fill(row));
    count++;
    for (Template input : inputs) {
      job.input(input.fillPath(row, count));
    }
    for (Template output : outputs) {
      job.output(output.fillPath(row, count));
    }
    return JobSpec.of(job.build()).madeFrom(row, "");
  }

  private static boolean isComment(String command) {
    return command.stripLeading().startsWith("#") && command.indexOf('\n') < 0;
  }

  @Override
  public long size() {
    return size;
  }
}
