package dev.baton.batch.plan;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.LateValue;
import dev.baton.batch.template.Row;
import dev.baton.batch.template.Template;
import dev.baton.batch.units.Quantities;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One {@code [jobs.NAME]} section: a job, or a job for each row of a table. */
final class Step {
  private static final List<String> KEYS =
      List.of(
          "command",
          "cpus",
          "memory",
          "node",
          "after",
          "retries",
          "timeout",
          "env",
          "directory",
          "outputs",
          "table",
          "separator");

  final String name;
  final Section section;
  final @Nullable Sheet sheet;
  private final String origin;
  private final @Nullable List<String> columns;
  private final Map<String, Template> plainTemplates = new HashMap<>();
  private final Template command;

  Step(String name, Section jobs, Sheet.Shelf shelf) {
    this.name = name;
    section = jobs.section(name);
    origin = jobs.origin(name);
    section.allowOnly(KEYS);
    String text = section.text("command");
    if (text == null || text.isBlank()) {
      throw jobs.refusal(name, "job " + name + " has no command");
    }
    Sheet table = shelf.sheetOf(section);
    List<String> names = table == null ? null : table.columns();
    sheet = table;
    columns = names;
    command = section.citing("command", () -> Template.shell(text, names));
  }

  int size() {
    return sheet == null ? 1 : sheet.rows().size();
  }

  String jobName(int row) {
    return sheet == null ? name : name + "[" + sheet.labels().get(row) + "]";
  }

  /** The job for a row, which comes after the named jobs. */
  Job job(int index, List<String> after) {
    Row row = sheet == null ? Row.EMPTY : sheet.rows().get(index);
    Job.Builder job =
        Job.verbatim(jobName(index), section.citing("command", () -> command.fill(row)));
    after.forEach(job::after);
    setting("cpus", row, text -> job.cpus(integer(text)));
    setting("memory", row, text -> job.memory(Quantities.parseSize(text)));
    setting("node", row, text -> job.node(integer(text)));
    setting("retries", row, text -> job.attempts(integer(text)));
    setting("timeout", row, text -> job.timeout(Quantities.parseDuration(text)));
    String directory = section.text("directory");
    if (directory != null) {
      section.citing("directory", () -> job.directory(plain(directory).fillPath(row)));
    }
    for (String output : section.texts("outputs")) {
      section.citing("outputs", () -> job.output(plain(output).fillPath(row)));
    }
    if (section.keys().contains("env")) {
      Section variables = section.section("env");
      for (String variable : variables.keys()) {
        String value = String.valueOf(variables.text(variable));
        variables.citing(variable, () -> job.environment(variable, plain(value).fill(row)));
      }
    }
    return JobSpec.of(job.build()).madeFrom(row, origin);
  }

  private void setting(String key, Row row, Function<String, Job.Builder> setter) {
    String text = section.text(key);
    if (text != null) {
      section.citing(key, () -> setter.apply(LateValue.show(plain(text).fill(row))));
    }
  }

  private Template plain(String text) {
    return plainTemplates.computeIfAbsent(text, unused -> Template.plain(text, columns));
  }

  private static int integer(String text) {
    // Spreadsheets write 4 as 4.0 or 4,0. With three zeros it could be four thousand.
    if (!text.matches("-?\\d{1,9}([.,]00?)?")) {
      throw new BatchException("\"" + text + "\" is not a whole number");
    }
    return Integer.parseInt(text.replaceFirst("[.,].*", ""));
  }
}
