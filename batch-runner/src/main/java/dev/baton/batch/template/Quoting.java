package dev.baton.batch.template;

import dev.baton.batch.BatchException;

/** The kinds of place in a command where a value can stand. Each has its own way to stay text. */
enum Quoting {
  /** A path or a variable's value, which no shell reads. */
  NONE,
  BARE,
  SINGLE_QUOTES,
  DOUBLE_QUOTES,
  /** Inside {@code $'...'}. */
  ANSI_QUOTES,
  COMMENT,
  ARITHMETIC,
  /** A here-document that expands variables. */
  DOCUMENT,
  /** A here-document with a quoted delimiter. */
  LITERAL_DOCUMENT;

  /** {@code value} written so that bash reads it back unchanged here. */
  String literal(String value) {
    return switch (this) {
      case NONE -> value;
      case BARE -> Shell.word(value);
      case SINGLE_QUOTES -> value.replace("'", "'\\''");
      case DOUBLE_QUOTES -> Shell.escape(value, "\\\"$`");
      case ANSI_QUOTES -> Shell.escape(value, "\\'");
      case COMMENT -> value.replace('\n', ' ');
      case ARITHMETIC -> require(value.matches("[-+]?\\d+"), value, "arithmetic needs an integer");
      case DOCUMENT, LITERAL_DOCUMENT ->
          require(value.indexOf('\n') < 0, value, "a quoted here-document cannot take a newline");
    };
  }

  /** An expansion of the shell variable {@code name} that stays one word here. */
  String reference(String name) {
    String expansion = "${" + name + "}";
    return switch (this) {
      case DOUBLE_QUOTES, DOCUMENT -> expansion;
      case SINGLE_QUOTES -> "'\"" + expansion + "\"'";
      case ANSI_QUOTES -> "'\"" + expansion + "\"$'";
      default -> "\"" + expansion + "\"";
    };
  }

  private static String require(boolean condition, String value, String reason) {
    if (!condition) {
      throw new BatchException("cannot put \"" + value + "\" into the command: " + reason);
    }
    return value;
  }
}
