package dev.baton.batch.template;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Some tokens of a template.
 *
 * @param isWord whether they are a word around a placeholder for all the values, which {@code -X}
 *     repeats for each value. A word ends with the same quotes open as it starts with.
 */
record Span(List<Token> tokens, boolean isWord) {
  private static final String BLANKS = " \t\n";
  private static final String OPERATORS = ";&|<>()";

  /** Cuts a template into such words and what lies between them. */
  static List<Span> cut(List<Token> tokens) {
    BitSet inWord = new BitSet();
    for (int at = 0; at < tokens.size(); at++) {
      Token.Gap gap = tokens.get(at).gap();
      if (gap != null && gap.placeholder().isAll()) {
        markWord(tokens, at, gap, inWord);
      }
    }
    List<Span> spans = new ArrayList<>();
    for (int start = 0; start < tokens.size(); ) {
      int end = inWord.get(start) ? inWord.nextClearBit(start) : inWord.nextSetBit(start);
      end = end < 0 ? tokens.size() : end;
      spans.add(new Span(joinText(tokens.subList(start, end)), inWord.get(start)));
      start = end;
    }
    return spans;
  }

  private static void markWord(List<Token> tokens, int at, Token.Gap gap, BitSet inWord) {
    boolean quoted =
        gap.quoting() == Quoting.SINGLE_QUOTES
            || gap.quoting() == Quoting.DOUBLE_QUOTES
            || gap.quoting() == Quoting.ANSI_QUOTES;
    int start = at;
    int end = at + 1;
    if (!gap.needsVariable() && (quoted || gap.quoting() == Quoting.BARE)) {
      int depth = tokens.get(at).depth();
      start = start(tokens, at, depth);
      end = end(tokens, at, depth);
      // Quotes with no blank inside belong to the word.
      if (quoted
          && start > 0
          && end < tokens.size()
          && tokens.get(start - 1).depth() < depth
          && tokens.get(end).depthAfter() < depth
          && tokens.get(start - 1).quoting() == Quoting.BARE) {
        start = start(tokens, at, depth - 1);
        end = end(tokens, at, depth - 1);
      }
    }
    inWord.set(start, end);
  }

  private static int start(List<Token> tokens, int at, int depth) {
    while (at > 0 && belongs(tokens.get(at - 1), depth)) {
      at--;
    }
    return at;
  }

  private static int end(List<Token> tokens, int at, int depth) {
    while (at < tokens.size() && belongs(tokens.get(at), depth)) {
      at++;
    }
    return at;
  }

  private static boolean belongs(Token token, int depth) {
    if (token.depth() < depth || token.depthAfter() < depth) {
      return false;
    } else if (token.depth() > depth || token.gap() != null) {
      return true;
    }
    String breaks = token.quoting() == Quoting.BARE ? BLANKS + OPERATORS : BLANKS;
    return !token.text().isEmpty() && breaks.indexOf(token.text().charAt(0)) < 0;
  }

  /** Makes one token of each run of text, which is quicker to fill in. */
  private static List<Token> joinText(List<Token> tokens) {
    List<Token> joined = new ArrayList<>();
    for (int at = 0; at < tokens.size(); ) {
      Token first = tokens.get(at++);
      StringBuilder text = new StringBuilder(first.text());
      while (first.gap() == null && at < tokens.size() && tokens.get(at).gap() == null) {
        text.append(tokens.get(at++).text());
      }
      joined.add(first.withText(text.toString()));
    }
    return joined;
  }
}
