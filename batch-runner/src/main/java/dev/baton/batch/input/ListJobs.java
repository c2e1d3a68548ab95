package dev.baton.batch.input;

import dev.baton.batch.Job;
import dev.baton.batch.JobSource;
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
  private final List<Template> outputs;
  private long size = UNKNOWN_SIZE;

  /**
   * Reads the rows as the jobs are needed.
   *
   * @param template the command; if it uses no value, the values are added at its end
   * @param outputs templates of the files that each job must leave behind
   */
  public ListJobs(Rows rows, @Nullable String template, List<String> outputs) {
    this.rows = rows;
    this.command = template == null ? null : parse(template, rows.columns());
    this.outputs = outputs.stream().map(path -> Template.plain(path, rows.columns())).toList();
  }

  /** Reads input that can be read twice through once, so that a bad row stops nothing halfway. */
  public static ListJobs checked(Supplier<ListJobs> opener) {
    long count = 0;
    for (ListJobs trial = opener.get(); trial.next() != null; ) {
      count++;
    }
    ListJobs jobs = opener.get();
    jobs.size = count;
    return jobs;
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
    for (Template output : outputs) {
      job.output(output.fillPath(row));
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
