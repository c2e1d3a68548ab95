package dev.baton.batch.process;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An environment variable by which a job's processes are found, even after they have lost their
 * parent, their session and their runner. Its name holds the run, so nested runs add their own.
 */
public record JobMark(long run, long job) {
  public String variable() {
    return "BATON_JOB_" + Long.toHexString(run);
  }

  public String value() {
    return Long.toHexString(job);
  }

  /** The marks in a NUL-separated environment. */
  static List<JobMark> allIn(String environment) {
    List<JobMark> marks = new ArrayList<>();
    Matcher mark = Syntax.MARK.matcher("\0" + environment);
    while (mark.find()) {
      marks.add(
          new JobMark(
              Long.parseUnsignedLong(mark.group(1), 16),
              Long.parseUnsignedLong(mark.group(2), 16)));
    }
    return marks;
  }

  private static final class Syntax {
    static final Pattern MARK =
        Pattern.compile("\0BATON_JOB_(\\p{XDigit}{1,16})=(\\p{XDigit}{1,16})(?=\0)");
  }
}
