package dev.baton.cli.run;

import dev.baton.batch.BatchException;
import dev.baton.batch.JobSource;
import dev.baton.batch.input.Combination;
import dev.baton.batch.input.Cutting;
import dev.baton.batch.input.FileRows;
import dev.baton.batch.input.Format;
import dev.baton.batch.input.Grouping;
import dev.baton.batch.input.ListJobs;
import dev.baton.batch.input.PipeJobs;
import dev.baton.batch.input.Recipe;
import dev.baton.batch.input.Rows;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.Shell;
import dev.baton.batch.template.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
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
      names = {"-d", "--delimiter"},
      paramLabel = "TEXT",
      description = "Values end with TEXT, such as , or '\\t'.")
  @Nullable String delimiter;

  @Option(
      names = "--skip-first-line",
      description = "Leave out the first line of the first source.")
  boolean skipsFirstLine;

  @Option(
      names = {"-r", "--no-run-if-empty"},
      description = "Leave out blank words after :::, like blank lines.")
  boolean skipsBlanks;

  @Option(
      names = {"-C", "--colsep"},
      paramLabel = "SEP",
      description =
          "Split rows into {1}, {2}, ...: at one character, such as , or '\\t', or at a regular expression.")
  @Nullable String separator;

  @Option(
      names = "--csv",
      description = "Rows are CSV, with commas, semicolons or tabs, as the first row shows.")
  boolean csv;

  @Option(
      names = "--header",
      paramLabel = ":",
      description =
          "The first row names the columns, for {name}. With --pipe, every job gets it; it can also be a number of lines or a regular expression.")
  @Nullable String header;

  @Option(
      names = {"--link", "--xapply"},
      description = "Pair the sources up instead of multiplying them out, and repeat the shorter.")
  boolean link;

  @Option(
      names = {"-q", "--quote"},
      description = "Take each word of COMMAND as one argument, not as shell code.")
  boolean quote;

  @Option(names = "-I", paramLabel = "TEXT", description = "Use TEXT in place of {}.")
  String marker = Template.USUAL_MARKER;

  @Option(
      names = {"--workdir", "--wd"},
      paramLabel = "DIR",
      description = "Run each job in DIR, such as '{//}', which is made if it is missing.")
  @Nullable String directory;

  @Option(
      names = {"--tagstring", "--tag-string"},
      paramLabel = "TEXT",
      description = "Start each line of output with TEXT, which may have placeholders.")
  @Nullable String tag;

  @Mixin GroupOptions groups;

  @Mixin PipeOptions pipe;

  @Option(
      names = "--creates",
      paramLabel = "PATH",
      description =
          "A file that each job must create, such as '{}.gz'. --resume runs the job again if it has gone or changed. Can be repeated.")
  List<String> outputs = new ArrayList<>();

  @Option(
      names = "--needs",
      paramLabel = "PATH",
      description =
          "A file that each job reads, such as '{}' or a script. --resume runs the job again if its content has changed. Can be repeated.")
  List<String> inputs = new ArrayList<>();

  /**
   * Where some values come from.
   *
   * @param opener told whether to leave out the first line
   * @param file null for words
   * @param zipped whether they are paired with the previous source's, as after {@code :::+}
   * @param repeatable whether they can be read twice
   */
  private record Source(
      Function<Boolean, Rows> opener, @Nullable Path file, boolean zipped, boolean repeatable) {}

  boolean isUsed() {
    return !files.isEmpty()
        || !inputs.isEmpty()
        || !outputs.isEmpty()
        || header != null
        || !format(false).equals(Format.LINES)
        || link
        || skipsFirstLine
        || directory != null
        || tag != null
        || !marker.equals(Template.USUAL_MARKER)
        || groups.isUsed()
        || pipe.isUsed()
        || quote;
  }

  /**
   * The jobs that the words after the options describe.
   *
   * @param log the job log, which must not be among the sources
   * @param slots how many jobs run at once
   */
  JobSource jobs(
      List<String> words, @Nullable Path log, @Nullable Path temporaryFolder, IntSupplier slots) {
    int end = nextMark(words, 0);
    List<String> command = words.subList(0, end);
    String joined =
        String.join(" ", quote ? command.stream().map(Shell::quoted).toList() : command);
    Recipe recipe = recipe(joined.isBlank() ? null : joined);
    List<Source> sources = sources(words.subList(end, words.size()), log);
    if (pipe.isUsed()) {
      return blocks(sources, recipe, temporaryFolder, slots);
    }
    Grouping grouping = groups.grouping(quote, slots);
    Supplier<ListJobs> opener = () -> new ListJobs(combine(sources), recipe, grouping);
    return sources.stream().allMatch(Source::repeatable) ? ListJobs.checked(opener) : opener.get();
  }

  private Recipe recipe(@Nullable String command) {
    if (marker.isEmpty()) {
      throw new BatchException("-I needs the text that stands for {}");
    } else if ("...".equals(directory)) {
      throw new BatchException(
          "GNU parallel's --workdir ... is not supported; name a folder, such as 'work/{#}'");
    } else if ("".equals(directory)) {
      throw new BatchException("--workdir needs a folder's name, and got an empty one");
    }
    return new Recipe(
        command, inputs, outputs, directory, tag == null ? null : Shell.unescape(tag), marker);
  }

  private JobSource blocks(
      List<Source> sources, Recipe recipe, @Nullable Path temporaryFolder, IntSupplier slots) {
    List<Path> paths = sources.stream().map(Source::file).filter(Objects::nonNull).toList();
    if (recipe.command() == null) {
      throw new BatchException("--pipe and --pipepart need a command");
    } else if (paths.size() < sources.size()
        || separator != null
        || csv
        || link
        || !inputs.isEmpty()) {
      throw new BatchException(
          "with --pipe and --pipepart a job has no values, so :::, --colsep, --csv, --link and --needs cannot be used");
    }
    Cutting cutting = pipe.cutting(groups, delimiter(), header, skipsFirstLine);
    return pipe.parts
        ? PipeJobs.ofParts(paths, recipe, cutting, slots.getAsInt())
        : PipeJobs.ofStreams(paths, recipe, cutting, temporaryFolder);
  }

  private List<Source> sources(List<String> words, @Nullable Path log) {
    List<Source> sources = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Path file : files) {
      names.add(FileNames.text(file));
      sources.add(file(FileNames.text(file), false));
    }
    for (int at = 0; at < words.size(); at = nextMark(words, at + 1)) {
      String mark = words.get(at);
      List<String> group = words.subList(at + 1, nextMark(words, at + 1));
      if (!mark.startsWith("::::")) {
        sources.add(
            new Source(
                skips ->
                    Rows.ofWords(
                        group.subList(skips && !group.isEmpty() ? 1 : 0, group.size()),
                        format(false)),
                null,
                mark.endsWith("+"),
                true));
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
      if (log != null
          && isSameFile(FileNames.path(name.equals(STDIN) ? "/dev/stdin" : name), log)) {
        throw new BatchException(log + " cannot be both the input and the job log");
      }
    }
    if (sources.isEmpty() && !pipe.isUsed() && Boolean.getBoolean("baton.keyboard")) {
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
      return new Source(
          skips -> new FileRows("stdin", System.in, format(skips)), Path.of(STDIN), zipped, false);
    }
    Path file = FileNames.path(name);
    boolean repeatable = Files.isRegularFile(file) && !name.matches("/dev/(stdin|fd/.*)");
    return new Source(skips -> FileRows.open(file, format(skips)), file, zipped, repeatable);
  }

  private Rows combine(List<Source> sources) {
    List<Rows> factors = new ArrayList<>();
    for (Source source : sources) {
      Rows rows = source.opener().apply(skipsFirstLine && factors.isEmpty());
      boolean zipped = source.zipped() && !factors.isEmpty();
      factors.add(zipped ? Combination.zip(factors.remove(factors.size() - 1), rows) : rows);
    }
    Rows all =
        link && factors.size() > 1
            ? Combination.link(factors)
            : factors.stream().reduce(Combination::product).orElseThrow();
    return skipsBlanks ? all.withoutBlanks() : all;
  }

  private @Nullable String delimiter() {
    if ("".equals(delimiter)) {
      throw new BatchException("-d needs the text that ends a value");
    }
    return delimiter != null ? Shell.unescape(delimiter) : nulSeparated ? "\0" : null;
  }

  private Format format(boolean skips) {
    if (header != null && !header.equals(":")) {
      throw new BatchException("--header takes a colon (--header :), not \"" + header + "\"");
    } else if (separator != null && separator.isEmpty()) {
      throw new BatchException("--colsep needs a separator");
    }
    return new Format(delimiter(), separator, header != null, csv, skips);
  }
}
