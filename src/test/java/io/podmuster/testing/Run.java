package io.podmuster.testing;

import io.podmuster.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;

/** The outcome of one command line, run inside the test's JVM. */
public record Run(int exit, String out, String err) {
  public static Run podmuster(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit = Main.run(new PrintWriter(out), new PrintWriter(err), args);
    return new Run(exit, out.toString(), err.toString());
  }
}
