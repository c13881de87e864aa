package io.podmuster.report;

import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.rules.Finding;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
import java.util.Optional;

/** Prints findings as a compiler prints errors, in a form that editors can jump to. */
final class TextFormat {
  /** How much of a long line is shown on each side of the caret. */
  private static final int REACH = 100;

  private static final String BOLD = "1";
  private static final String FAINT = "2";
  private static final String GUTTER = "      ";

  private final PrintWriter out;
  private final boolean colour;

  TextFormat(PrintWriter out, boolean colour) {
    this.out = out;
    this.colour = colour;
  }

  void write(RunOutcome outcome) {
    if (outcome.judgedNothing()) {
      line(styled(BOLD, Summary.NOTHING_JUDGED));
    }
    for (JudgedObject object : outcome.judged()) {
      object.findings().forEach(finding -> finding(object, finding));
    }
    for (InputProblem problem : outcome.problems()) {
      boolean hasText = !problem.at().source().text().isEmpty();
      heading(
          hasText ? problem.at().toString() : problem.at().file(),
          SeverityLabel.of(problem),
          problem.message(),
          "");
      if (hasText) {
        excerpt(problem.at(), SeverityLabel.of(problem));
      }
      line("");
    }
    outcome
        .unread()
        .forEach(unread -> heading("podmuster", SeverityLabel.ERROR, unread.message(), "\n"));
    Summary.omissions(outcome).stream()
        .filter(omission -> !omission.equals(Summary.NOTHING_JUDGED))
        .forEach(omission -> line(styled(FAINT, omission)));
    line(styled(BOLD, Summary.totals(outcome)));
  }

  private void finding(JudgedObject object, Finding finding) {
    SeverityLabel grade = SeverityLabel.of(finding);
    Optional<Location> at = object.locate(finding.field());
    heading(
        at.map(Location::toString).orElse(object.title()),
        grade,
        finding.message(),
        styled(FAINT, " [" + finding.rule() + "]"));
    at.ifPresent(location -> excerpt(location, grade));
    remark("at", finding.field() + (at.isPresent() ? " of " + object.title() : ""));
    remark("fix", finding.fix());
    line("");
  }

  private void heading(String where, SeverityLabel grade, String message, String end) {
    line(
        styled(BOLD, Printable.of(where) + ":")
            + " "
            + styled(style(grade), grade + ":")
            + " "
            + Printable.of(message)
            + end);
  }

  private void excerpt(Location at, SeverityLabel grade) {
    String before = (at.column() - 1 > REACH ? "..." : "") + shown(at.before(REACH));
    String onwards = at.onwards(REACH);
    String marked = shown(onwards.substring(0, Math.min(at.text().length(), onwards.length())));
    String number = Integer.toString(at.line());
    String padding = " ".repeat(Math.max(0, GUTTER.length() - 1 - number.length()));
    line(
        styled(FAINT, padding + number + " | ")
            + before
            + shown(onwards)
            + (at.onwards(REACH + 1).length() > REACH ? "..." : ""));
    line(
        styled(FAINT, padding + " ".repeat(number.length()) + " | ")
            + " ".repeat(width(before))
            + styled(style(grade), "^".repeat(Math.max(1, width(marked)))));
  }

  private void remark(String label, String text) {
    line(GUTTER + styled(BOLD, "= " + label + ":") + " " + Printable.of(text));
  }

  private static String shown(String source) {
    return Printable.of(source.replace("\t", "    "));
  }

  /**
   * The cells that text takes up: two for an emoji or an East Asian character, none for an accent.
   */
  private static int width(String text) {
    return text.codePoints().map(TextFormat::width).sum();
  }

  private static int width(int c) {
    if (Character.getType(c) == Character.NON_SPACING_MARK) {
      return 0;
    }
    return (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300 ? 2 : 1;
  }

  private static String style(SeverityLabel grade) {
    return switch (grade) {
      case ERROR -> "1;31";
      case WARNING -> "1;33";
      case NOTE -> "1;36";
    };
  }

  private String styled(String style, String text) {
    return colour ? "\u001b[" + style + "m" + text + "\u001b[0m" : text;
  }

  /** Not println, which would flush each line. */
  private void line(String text) {
    out.append(text).append('\n');
  }
}
