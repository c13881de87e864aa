package io.podmuster.bench;

import java.util.Locale;

/** Prints each figure as soon as it is known. */
final class Table {
  private static final String ROW = "%-58s %-18s %-11s %-5s %s";

  private Table() {}

  static void header() {
    print("What", "Target", "Measured", "", "");
  }

  static void atMost(String what, double target, double measured, String format, String detail) {
    row(
        what,
        "at most " + text(format, target),
        text(format, measured),
        measured <= target,
        detail);
  }

  static void atLeast(String what, double target, double measured, String format, String detail) {
    row(
        what,
        "at least " + text(format, target),
        text(format, measured),
        measured >= target,
        detail);
  }

  static void row(String what, String target, String measured, boolean met, String detail) {
    print(what, target, measured, met ? "met" : "MISS", detail);
  }

  /** A figure that has no target of its own. */
  static void note(String what, String measured, String detail) {
    print(what, "", measured, "", detail);
  }

  static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  private static void print(Object... cells) {
    System.out.println(text(ROW, cells).stripTrailing());
  }
}
