package dev.baton.thread.diagnostics;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Which threads wait for another to initialise a class. Java calls them runnable, and only the text
 * of HotSpot's own thread dump says what they wait for.
 */
final class ClassWaits {
  /** The first line of a thread, with its id; or the line that names the class. */
  private static final Pattern LINE =
      Pattern.compile(
          "^\".*\" #(\\d+) |^\\s*- waiting on the Class initialization monitor for (\\S+)",
          Pattern.MULTILINE);

  private ClassWaits() {}

  /** Returns the names of the classes by the ids of the threads; none on another kind of JVM. */
  static Map<Long, String> read() {
    Map<Long, String> classes = new HashMap<>();
    long thread = 0;
    for (Matcher line = LINE.matcher(threadDump()); line.find(); ) {
      if (line.group(1) != null) {
        thread = Long.parseLong(line.group(1));
      } else {
        classes.put(thread, line.group(2));
      }
    }
    return classes;
  }

  private static String threadDump() {
    try {
      return (String)
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "threadPrint",
                  new Object[] {new String[0]},
                  new String[] {String[].class.getName()});
    } catch (JMException noSuchCommand) {
      return "";
    }
  }
}
