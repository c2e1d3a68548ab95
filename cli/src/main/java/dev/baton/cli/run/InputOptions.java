package dev.baton.cli.run;

import dev.baton.batch.BatchException;
import dev.baton.batch.JobSource;
import dev.baton.batch.input.Combination;
import dev.baton.batch.input.FileRows;
import dev.baton.batch.input.Format;
import dev.baton.batch.input.ListJobs;
import dev.baton.batch.input.Rows;
import dev.baton.batch.template.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a list's values come from. */
final class InputOptions {
  private static final List<String> MARKS = List.of(":::", ":::+", "::::", "::::+");
  private static final String STDIN = "-";

  @Option(
      names = {"-a", "--arg-file"},
      paramLabel = "FILE",
      description = "Read values from FILE, one a line; - is stdin.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = {"-0", "--null"},
      description = "Values end with NUL, as find -print0 writes them.")
  boolean nulSeparated;

  @Option(
      names = {"-C", "--colsep"},
      paramLabel = "SEP",
      description =
          "Split rows into {1}, {2}, ...: at one character, such as , or '\\t', or at a regular expression.")
  @Nullable String separator;

  @Option(names = "--csv", description = "Rows are CSV, with commas, semicolons or tabs.")
  boolean csv;

  @Option(
      names = "--header",
      paramLabel = ":",
      description = "The first row names the columns, for {name}.")
  @Nullable String header;

  @Option(names = "--link", description = "Pair the sources up instead of multiplying them out.")
  boolean link;

  @Option(
      names = {"-q", "--quote"},
      description = "Take each word of COMMAND as one argument, not as shell code.")
  boolean quote;

  @Option(
      names = "--creates",
      paramLabel = "PATH",
      description =
          "A file that each job must create, such as '{}.gz'. --resume runs the job again if it has gone or changed.")
  List<String> outputs = new ArrayList<>();

  @Option(
      names = "--needs",
      paramLabel = "PATH",
      description =
          "A file that each job reads, such as '{}' or a script. --resume runs the job again if its content has changed.")
  List<String> inputs = new ArrayList<>();

  /**
   * Where some values come from.
   *
   * @param zipped whether they are paired with the previous source's, as after {@code :::+}
   * @param repeatable whether they can be read twice
   */
  private record Source(Supplier<Rows> opener, boolean zipped, boolean repeatable) {}

  boolean isUsed() {
    return !files.isEmpty()
        || !inputs.isEmpty()
        || !outputs.isEmpty()
        || !format().equals(Format.LINES)
        || link
        || quote;
  }

  /**
   * The jobs that the words after the options describe.
   *
   * @param log the job log, which must not be among the sources
   */
  JobSource jobs(List<String> words, @Nullable Path log) {
    int end = nextMark(words, 0);
    List<String> command = words.subList(0, end);
    String joined =
        String.join(" ", quote ? command.stream().map(Shell::quoted).toList() : command);
    String template = joined.isBlank() ? null : joined;
    List<Source> sources = sources(words.subList(end, words.size()), log);
    Supplier<ListJobs> opener = () -> new ListJobs(combine(sources), template, inputs, outputs);
    return sources.stream().allMatch(Source::repeatable) ? ListJobs.checked(opener) : opener.get();
  }

  private List<Source> sources(List<String> words, @Nullable Path log) {
    List<Source> sources = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Path file : files) {
      names.add(file.toString());
      sources.add(file(file.toString(), false));
    }
    for (int at = 0; at < words.size(); at = nextMark(words, at + 1)) {
      String mark = words.get(at);
      List<String> group = words.subList(at + 1, nextMark(words, at + 1));
      if (!mark.startsWith("::::")) {
        sources.add(new Source(() -> Rows.ofWords(group, format()), mark.endsWith("+"), true));
      } else if (group.isEmpty()) {
        throw new BatchException(mark + " needs a file");
      } else {
        names.addAll(group);
        group.forEach(name -> sources.add(file(name, mark.endsWith("+"))));
      }
    }
    if (names.indexOf(STDIN) != names.lastIndexOf(STDIN)) {
      throw new BatchException("stdin can be only one of the sources");
    }
    for (String name : sources.isEmpty() ? List.of(STDIN) : names) {
      if (log != null && isSameFile(Path.of(name.equals(STDIN) ? "/dev/stdin" : name), log)) {
        throw new BatchException(log + " cannot be both the input and the job log");
      }
    }
    if (sources.isEmpty() && Boolean.getBoolean("baton.keyboard")) {
      System.err.println("baton: reading jobs from the keyboard, one a line; Ctrl-D ends them");
    }
    return sources.isEmpty() ? List.of(file(STDIN, false)) : sources;
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException e) {
      // A new log is no input, and an input that cannot be read is reported when it is opened.
      return false;
    }
  }

  private static int nextMark(List<String> words, int from) {
    while (from < words.size() && !MARKS.contains(words.get(from))) {
      from++;
    }
    return from;
  }

  private Source file(String name, boolean zipped) {
    if (name.equals(STDIN)) {
      return new Source(() -> new FileRows("stdin", System.in, format()), zipped, false);
    }
    Path file = Path.of(name);
    boolean repeatable = Files.isRegularFile(file) && !name.matches("/dev/(stdin|fd/.*)");
    return new Source(() -> FileRows.open(file, format()), zipped, repeatable);
  }

  private Rows combine(List<Source> sources) {
    List<Rows> groups = new ArrayList<>();
    for (Source source : sources) {
      Rows rows = source.opener().get();
      boolean zipped = source.zipped() && !groups.isEmpty();
      groups.add(zipped ? Combination.zip(groups.remove(groups.size() - 1), rows) : rows);
    }
    return link && groups.size() > 1
        ? Combination.link(groups)
        : groups.stream().reduce(Combination::product).orElseThrow();
  }

  private Format format() {
    if (header != null && !header.equals(":")) {
      throw new BatchException("--header takes a colon (--header :), not \"" + header + "\"");
    } else if (separator != null && separator.isEmpty()) {
      throw new BatchException("--colsep needs a separator");
    }
    return new Format(nulSeparated, separator, header != null, csv);
  }
}
