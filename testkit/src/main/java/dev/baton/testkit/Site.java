package dev.baton.testkit;

import java.util.Arrays;
import java.util.List;

/**
 * A place in the program. Capturing a stack takes a microsecond and reading it ten, so few are
 * read.
 */
final class Site {
  private static final List<String> NOT_THE_PROGRAM =
      List.of(
          "java.",
          "jdk.",
          "sun.",
          "dev.baton.",
          "kotlin.",
          "com.google.common.",
          "org.junit.",
          "org.assertj.");

  private final Throwable stack = new Throwable();

  List<StackTraceElement> frames() {
    return Arrays.asList(stack.getStackTrace());
  }

  /** Where the program's innermost frame is, and what that calls; empty without one. */
  String describe() {
    return describe(stack.getStackTrace());
  }

  static String describe(StackTraceElement[] stack) {
    for (int index = 0; index < stack.length; index++) {
      StackTraceElement frame = stack[index];
      if (isPrograms(frame)) {
        return (index == 0 ? "" : " in " + stack[index - 1].getMethodName() + "()")
            + " at "
            + frame.getClassName()
            + "."
            + frame.getMethodName()
            + "("
            + frame.getFileName()
            + ":"
            + frame.getLineNumber()
            + ")";
      }
    }
    return "";
  }

  private static boolean isPrograms(StackTraceElement frame) {
    String type = frame.getClassName();
    return !type.contains("$$Lambda") && NOT_THE_PROGRAM.stream().noneMatch(type::startsWith);
  }
}
