package dev.baton.batch.template;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Walks through a bash command, keeping track of the quotes and brackets that are open. */
final class ShellScanner {
  private static final Pattern DOCUMENT_START =
      Pattern.compile("<<(-?)[ \t]*((?:'[^']*'|\"[^\"]*\"|[^\\s;&|<>()])+)");
  private static final String WORD_BREAKS = " \t\n;&|()`";

  /** An open construct, and the text that closes it. */
  private static final class Frame {
    final Quoting quoting;
    final String closer;
    boolean stripsTabs;

    /** Inside a {@code case}, a closing parenthesis ends a pattern rather than this frame. */
    int openCases;

    Frame(Quoting quoting, String closer) {
      this.quoting = quoting;
      this.closer = closer;
    }

    boolean isDocument() {
      return quoting == Quoting.DOCUMENT || quoting == Quoting.LITERAL_DOCUMENT;
    }
  }

  private final String text;
  private final Deque<Frame> open = new ArrayDeque<>();
  private final Deque<Frame> announcedDocuments = new ArrayDeque<>();

  ShellScanner(String text) {
    this.text = text;
    open.push(new Frame(Quoting.BARE, ""));
  }

  Quoting quoting() {
    return open.element().quoting;
  }

  /** How many constructs are open. */
  int depth() {
    return open.size();
  }

  /** The line that ends the here-document being read, if one is. */
  @Nullable String documentEnd() {
    return open.element().isDocument() ? open.element().closer : null;
  }

  /**
   * Whether a value here should come from a variable. Within backquotes, {@code ${...}} and
   * here-documents bash reads text twice, so quoting it once is not enough.
   */
  boolean needsVariable() {
    return switch (quoting()) {
      case COMMENT, ARITHMETIC, LITERAL_DOCUMENT -> false;
      default ->
          open.stream().anyMatch(frame -> frame.isDocument() || frame.closer.matches("[`}]"));
    };
  }

  /** Reads the token at {@code at}, and returns where the next one starts. */
  int advance(int at) {
    Frame frame = open.element();
    char c = text.charAt(at);
    if (frame.isDocument()) {
      int end = c == '\n' ? endOfDocument(frame, at + 1) : -1;
      if (end >= 0) {
        open.pop();
        return end;
      }
      return frame.quoting == Quoting.DOCUMENT ? expansion(at) : at + 1;
    }
    if (!frame.closer.isEmpty() && frame.openCases == 0 && text.startsWith(frame.closer, at)) {
      open.pop();
      return frame.quoting == Quoting.COMMENT ? at : at + frame.closer.length();
    }
    return switch (frame.quoting) {
      case BARE -> bare(frame, at);
      case DOUBLE_QUOTES -> expansion(at);
      case ARITHMETIC -> c == '(' ? enter(Quoting.ARITHMETIC, ")", at + 1) : expansion(at);
      case ANSI_QUOTES -> at + (c == '\\' ? 2 : 1);
      default -> at + 1;
    };
  }

  private int bare(Frame frame, int at) {
    char c = text.charAt(at);
    boolean startsWord = at == 0 || WORD_BREAKS.indexOf(text.charAt(at - 1)) >= 0;
    if (c == '\'' && !(frame.closer.equals("}") && isExpansionQuoted())) {
      return enter(Quoting.SINGLE_QUOTES, "'", at + 1);
    } else if (c == '"') {
      return enter(Quoting.DOUBLE_QUOTES, "\"", at + 1);
    } else if (text.startsWith("$'", at)) {
      return enter(Quoting.ANSI_QUOTES, "'", at + 2);
    } else if (frame.closer.equals("}")) {
      return expansion(at);
    } else if (text.startsWith("((", at)) {
      return enter(Quoting.ARITHMETIC, "))", at + 2);
    } else if (c == '(') {
      return enter(Quoting.BARE, ")", at + 1);
    } else if (c == '#' && startsWord && (at == 0 || text.charAt(at - 1) != ')')) {
      return enter(Quoting.COMMENT, "\n", at + 1);
    } else if (text.startsWith("<<", at)) {
      return text.startsWith("<<<", at) ? at + 3 : announceDocument(at);
    } else if (c == '\n' && !announcedDocuments.isEmpty()) {
      open.push(announcedDocuments.remove());
      return at;
    } else if (startsWord && isKeyword("case ", at)) {
      frame.openCases++;
    } else if (startsWord && isKeyword("esac", at) && frame.openCases > 0) {
      frame.openCases--;
    }
    return expansion(at);
  }

  /** In {@code "${x:-it's}"} an apostrophe is an ordinary character. */
  private boolean isExpansionQuoted() {
    return open.stream()
        .filter(frame -> !frame.closer.equals("}"))
        .limit(1)
        .anyMatch(frame -> frame.quoting != Quoting.BARE);
  }

  private boolean isKeyword(String word, int at) {
    return text.startsWith(word, at)
        && text.substring(0, at).matches("(?s)(.*([\n;&|(){`!]|\\b(do|then|else)))?[ \t]*");
  }

  /** The constructs that work both outside quotes and inside double ones. */
  private int expansion(int at) {
    if (text.charAt(at) == '\\' || text.startsWith("$$", at)) {
      return at + 2;
    } else if (text.startsWith("$((", at)) {
      return enter(Quoting.ARITHMETIC, "))", at + 3);
    } else if (text.startsWith("$[", at)) {
      return enter(Quoting.ARITHMETIC, "]", at + 2);
    } else if (text.startsWith("$(", at)) {
      return enter(Quoting.BARE, ")", at + 2);
    } else if (text.startsWith("${", at)) {
      return enter(Quoting.BARE, "}", at + 2);
    } else if (text.charAt(at) == '`') {
      return enter(Quoting.BARE, "`", at + 1);
    }
    return at + 1;
  }

  private int enter(Quoting quoting, String closer, int next) {
    open.push(new Frame(quoting, closer));
    return next;
  }

  private int announceDocument(int at) {
    Matcher start = DOCUMENT_START.matcher(text).region(at, text.length());
    if (!start.lookingAt()) {
      return at + 2;
    }
    String delimiter = start.group(2).replaceAll("['\"\\\\]", "");
    boolean expands = delimiter.equals(start.group(2));
    Frame document = new Frame(expands ? Quoting.DOCUMENT : Quoting.LITERAL_DOCUMENT, delimiter);
    document.stripsTabs = !start.group(1).isEmpty();
    announcedDocuments.add(document);
    return start.end();
  }

  /** The end of the line at {@code start} if that line closes the document, or else -1. */
  private int endOfDocument(Frame document, int start) {
    int newline = text.indexOf('\n', start);
    int end = newline < 0 ? text.length() : newline;
    String line = text.substring(start, end);
    return document.closer.equals(document.stripsTabs ? line.replaceFirst("^\t+", "") : line)
        ? end
        : -1;
  }
}
