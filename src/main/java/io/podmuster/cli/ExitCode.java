package io.podmuster.cli;

import io.podmuster.report.RunOutcome;

/** The exit codes that every command shares. */
public final class ExitCode {
  static final int PASSED = 0;
  static final int DENIED = 1;

  /** Bad usage or unreadable input. */
  public static final int UNUSABLE = 2;

  private ExitCode() {}

  static int of(RunOutcome outcome) {
    if (outcome.isIncomplete()) {
      return UNUSABLE;
    }
    return outcome.fails() ? DENIED : PASSED;
  }
}
