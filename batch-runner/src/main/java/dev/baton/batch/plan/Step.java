package dev.baton.batch.plan;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.LateValue;
import dev.baton.batch.template.Row;
import dev.baton.batch.template.Shell;
import dev.baton.batch.template.Template;
import dev.baton.batch.units.Quantities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One {@code [jobs.NAME]} section: a job, or one for each place in a {@link Grid}. */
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
          "inputs",
          "outputs",
          "table",
          "separator",
          "matrix",
          "sbatch");

  final String name;
  final Section section;
  final Grid grid;
  private final String origin;
  private final @Nullable List<String> columns;
  private final Map<String, Template> plainTemplates = new HashMap<>();
  private final Map<String, List<String>> optionWords = new HashMap<>();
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
    grid = new Grid(section, shelf.sheetOf(section));
    List<String> names = grid.columns();
    columns = names;
    command = section.citing("command", () -> Template.shell(text, names));
  }

  int size() {
    return grid.size();
  }

  String jobName(int row) {
    return name + grid.label(row);
  }

  /** The job for a row, which comes after the named jobs. */
  Job job(int index, List<String> after) {
    Row row = grid.row(index);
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
    for (String input : section.texts("inputs")) {
      section.citing("inputs", () -> job.input(plain(input).fillPath(row)));
    }
    if (section.has("sbatch")) {
      section.citing("sbatch", () -> job.sbatchOptions(sbatchOptions(row)));
    }
    for (String output : section.texts("outputs")) {
      section.citing("outputs", () -> job.output(plain(output).fillPath(row)));
    }
    if (section.has("env")) {
      Section variables = section.section("env");
      for (String variable : variables.keys()) {
        String value = String.valueOf(variables.text(variable));
        variables.citing(variable, () -> job.environment(variable, plain(value).fill(row)));
      }
    }
    return JobSpec.of(job.build()).madeFrom(row, origin);
  }

  /** The text is split before values go in, so that a cell cannot add an option. */
  private List<String> sbatchOptions(Row row) {
    List<String> words = new ArrayList<>();
    for (String text : section.texts("sbatch")) {
      for (String word : optionWords.computeIfAbsent(text, Shell::options)) {
        String filled = plain(word).fill(row);
        if (LateValue.occursIn(filled)) {
          throw new BatchException(word + " needs a value that is not known until the job starts");
        }
        words.add(filled);
      }
    }
    return words;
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
    // Spreadsheets write 4 as 4.0, 4,0 or 4E+00. With three zeros it could be four thousand.
    if (text.matches("-?\\d{1,9}([.,](\\d{1,2}|\\d+(?=[eE])))?([eE]\\+?0?\\d)?")) {
      double number = Double.parseDouble(text.replace(',', '.'));
      if (number == (int) number) {
        return (int) number;
      }
    }
    throw new BatchException("\"" + text + "\" is not a whole number");
  }
}
