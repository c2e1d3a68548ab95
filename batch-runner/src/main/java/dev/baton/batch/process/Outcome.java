package dev.baton.batch.process;

import java.io.IOException;

/**
 * How an attempt ended.
 *
 * @param exitValue as in GNU parallel's job log: 0 after a signal, -1 if the runner ended the job
 * @param signal the signal that ended it, or 0
 * @param detail why it failed, where the numbers do not say
 */
public record Outcome(State state, int exitValue, int signal, String detail) {
  public static final Outcome STARTED = new Outcome(State.STARTED, 0, 0, "");
  public static final Outcome SUCCESS = new Outcome(State.SUCCEEDED, 0, 0, "");

  private static final int SIGPIPE_STATUS = 128 + 13;

  /** The journal stores these names, so they cannot change. */
  public enum State {
    /** Still running, or its runner was killed. */
    STARTED,
    SUCCEEDED,
    FAILED,
    /** Failed before it started, because of its files. An earlier result still stands. */
    BLOCKED,
    /** Failed, and another attempt follows. */
    RETRIED,
    /** Cut off because the run was stopped. */
    STOPPED;

    /** Whether the job ran to an end of its own, and so has a row in the job log. */
    public boolean isFinished() {
      return this == SUCCEEDED || isFailure();
    }

    public boolean isFailure() {
      return this == FAILED || this == BLOCKED;
    }
  }

  /** The outcome of a process that ended by itself. */
  public static Outcome of(int exitValue, int signal) {
    return exitValue == 0 && signal == 0
        ? SUCCESS
        : new Outcome(State.FAILED, exitValue, signal, "");
  }

  public static Outcome failure(int exitValue, String detail) {
    return new Outcome(State.FAILED, exitValue, 0, detail);
  }

  /** The outcome of a process that got only a part of its input, whatever its status. */
  static Outcome unfed(IOException cause) {
    return failure(255, "its input could not be read: " + cause.getMessage());
  }

  public Outcome as(State other) {
    return new Outcome(other, exitValue, signal, detail);
  }

  /** The status that a shell would report. */
  public int shellStatus() {
    return exitValue == 0 && signal != 0 ? 128 + signal : exitValue & 0xff;
  }

  /** Such as {@code exit 3}. */
  public String describe() {
    if (!detail.isEmpty()) {
      return detail;
    } else if (exitValue == SIGPIPE_STATUS) {
      return "exit 141: SIGPIPE, as when head cuts off an earlier stage of a pipeline; --no-pipefail allows that";
    }
    return signal != 0 ? "signal " + signal : "exit " + exitValue;
  }
}
