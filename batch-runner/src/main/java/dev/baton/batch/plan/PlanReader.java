package dev.baton.batch.plan;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import dev.baton.batch.input.Text;
import dev.baton.batch.spec.Graph;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;

/** Turns a TOML plan into a graph. Its paths are relative to the plan's folder. */
public final class PlanReader {
  static final int MOST_JOBS = 1_000_000;

  private final Map<String, Step> steps = new LinkedHashMap<>();
  private long edges;

  private PlanReader() {}

  public static JobGraph read(Path file) {
    Section plan = parse(file);
    plan.allowOnly(List.of("jobs"));
    if (plan.keys().isEmpty()) {
      throw new BatchException(file + " has no jobs; each is a [jobs.NAME] section with a command");
    }
    return JobGraph.of(file.resolveSibling(""), new PlanReader().expand(plan.section("jobs")));
  }

  private static Section parse(Path file) {
    StringWriter text = new StringWriter();
    try (InputStream bytes = Files.newInputStream(file)) {
      Text.open(bytes).transferTo(text);
    } catch (IOException e) {
      throw new BatchException("read " + file, e);
    }
    List<String> lines = text.toString().lines().toList();
    long number = 0;
    for (String line : lines) {
      Text.check(line, file.toString(), ++number);
    }
    TomlParseResult result = Toml.parse(text.toString());
    if (result.hasErrors()) {
      TomlParseError error = result.errors().get(0);
      throw Text.refusal(
          file.toString(), error.position().line(), String.valueOf(error.getMessage()));
    }
    return new Section(file, lines, result);
  }

  private List<Job> expand(Section sections) {
    Sheet.Shelf shelf = new Sheet.Shelf();
    long total = 0;
    for (String name : sections.keys()) {
      Step step = new Step(name, sections, shelf);
      steps.put(name, step);
      total += step.size();
      if (total > MOST_JOBS) {
        throw sections.refusal(name, "a plan can have at most " + MOST_JOBS + " jobs");
      }
    }
    List<Job> jobs = new ArrayList<>();
    for (Step step : steps.values()) {
      List<Step> earlier = prerequisites(step);
      for (int row = 0; row < step.size(); row++) {
        List<String> after = new ArrayList<>();
        for (Step other : earlier) {
          int own = row;
          for (int index :
              step.section.citing("after", () -> other.grid.agreeing(step.grid, own))) {
            after.add(other.jobName(index));
          }
        }
        jobs.add(step.job(row, after));
      }
    }
    return jobs;
  }

  private List<Step> prerequisites(Step step) {
    List<Step> earlier = new ArrayList<>();
    for (String name : step.section.texts("after")) {
      Step other = steps.get(name);
      if (other == null) {
        throw step.section.refusal(
            "after", "job " + step.name + " comes after " + name + ", but there is no such job");
      }
      edges += step.size() * other.grid.countAgreeing(step.grid);
      if (edges > Graph.MOST_EDGES) {
        throw step.section.refusal(
            "after",
            "the plan has over " + Graph.MOST_EDGES + " dependencies; put one job in between");
      }
      earlier.add(other);
    }
    return earlier;
  }
}
