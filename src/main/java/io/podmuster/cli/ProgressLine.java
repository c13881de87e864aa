package io.podmuster.cli;

import java.io.PrintWriter;

/** One line on a terminal that is rewritten as work goes on, and wiped at its end. */
final class ProgressLine implements AutoCloseable {
  private static final String WIPE = "\r\u001b[K";

  private final PrintWriter err;
  private final boolean shown;

  ProgressLine(PrintWriter err, boolean shown) {
    this.err = err;
    this.shown = shown;
  }

  void show(String text) {
    if (shown) {
      err.append(WIPE).append(text).flush();
    }
  }

  @Override
  public void close() {
    show("");
  }
}
