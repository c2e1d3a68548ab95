package dev.baton.batch.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Recognises a command for which bash would do nothing but start one program. Starting bash takes
 * longer than most small programs run.
 */
public final class SimpleCommand {
  /** Bash's keywords and its other builtins. */
  private static final Set<String> BASH_WORDS =
      Set.of(
          """
      ! . : [ [[ ]] { } alias bg bind break builtin caller case cd command compgen complete compopt
      continue coproc declare dirs disown do done elif else enable esac eval exec exit export fc fg
      fi for function getopts hash help history if in jobs kill let local logout mapfile popd printf
      pushd pwd read readarray readonly return select set shift shopt source suspend test then time
      times trap type typeset ulimit umask unalias unset until wait while
      """
              .strip()
              .split("\\s+", -1));

  /**
   * Builtins that the programs of the same names match, as long as there is no option or escape.
   */
  private static final Set<String> ALSO_PROGRAMS = Set.of("echo", "true", "false");

  private static final String PLAIN_SIGNS = "-_.+/,:@%=";

  private SimpleCommand() {}

  /** The program's name and its arguments; none if the command needs bash. */
  public static List<String> words(String command) {
    List<String> words = split(command);
    String name = words.isEmpty() ? "" : words.get(0);
    if (name.isEmpty() || name.contains("=") || name.startsWith("%") || BASH_WORDS.contains(name)) {
      return List.of();
    } else if (ALSO_PROGRAMS.contains(name)) {
      for (String word : words) {
        if (word.startsWith("-") || word.contains("\\")) {
          return List.of();
        }
      }
    }
    return words;
  }

  /** Reads plain words, and the quoting that {@link Shell#word} writes. */
  private static List<String> split(String command) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    for (int at = 0; at <= command.length(); at++) {
      char c = at < command.length() ? command.charAt(at) : ' ';
      if (c == ' ') {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      int close = c == '\'' ? command.indexOf('\'', at + 1) : -1;
      if (close > 0) {
        word.append(command, at + 1, close);
        at = close;
      } else if (command.startsWith("\\'", at)) {
        word.append(command.charAt(++at));
      } else if (c <= 'z' && (Character.isLetterOrDigit(c) || PLAIN_SIGNS.indexOf(c) >= 0)) {
        word.append(c);
      } else {
        return List.of();
      }
    }
    return words;
  }
}
