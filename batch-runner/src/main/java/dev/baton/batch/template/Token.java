package dev.baton.batch.template;

import org.jspecify.annotations.Nullable;

/**
 * A piece of a template.
 *
 * @param text empty for a placeholder
 * @param depth how many quotes and brackets are open before it
 * @param depthAfter and how many after it
 */
record Token(String text, @Nullable Gap gap, Quoting quoting, int depth, int depthAfter) {
  /**
   * A placeholder and its surroundings.
   *
   * @param documentEnd the delimiter of the here-document that it stands in
   * @param touchy whether even a plain word could join its neighbours, as in {@code $a{}} or {@code
   *     {}>file}
   */
  record Gap(
      Placeholder placeholder,
      Quoting quoting,
      boolean needsVariable,
      @Nullable String documentEnd,
      boolean touchy) {}

  Token withText(String other) {
    return new Token(other, gap, quoting, depth, depthAfter);
  }
}
