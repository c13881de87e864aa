package io.podmuster.report;

import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.rules.Finding;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;

/** Workflow commands, which GitHub Actions shows as annotations on a pull request. */
final class GithubFormat {
  private GithubFormat() {}

  static void write(RunOutcome outcome, PrintWriter out) {
    for (JudgedObject object : outcome.judged()) {
      for (Finding finding : object.findings()) {
        out.append(
            command(
                SeverityLabel.of(finding),
                object.locate(finding.field()),
                finding.rule(),
                finding.message(),
                "At: " + finding.field() + " of " + object.title(),
                "Fix: " + finding.fix()));
      }
    }
    for (InputProblem problem : outcome.problems()) {
      out.append(
          command(
              SeverityLabel.of(problem),
              Optional.of(problem.at()),
              "podmuster",
              problem.message()));
    }
    for (RunOutcome.Unread unread : outcome.unread()) {
      out.append(command(SeverityLabel.ERROR, Optional.empty(), "podmuster", unread.message()));
    }
    // A runner obeys the older ##[command] form anywhere in a line that is no command itself.
    Summary.omissions(outcome)
        .forEach(line -> out.append(line.replace("##[", "## [")).append('\n'));
    out.append(Summary.totals(outcome)).append('\n');
  }

  private static String command(
      SeverityLabel grade, Optional<Location> at, String title, String... lines) {
    String place =
        at.map(Location::inRepository)
            .map(
                location ->
                    "file="
                        + property(location.file())
                        + ",line="
                        + location.line()
                        + ",col="
                        + location.column()
                        + ",")
            .orElse("");
    String message =
        Arrays.stream(lines).map(GithubFormat::data).collect(Collectors.joining("%0A"));
    return "::"
        + (grade == SeverityLabel.NOTE ? "notice" : grade)
        + " "
        + place
        + "title="
        + property(title)
        + "::"
        + message
        + "\n";
  }

  private static String data(String text) {
    return Printable.of(text).replace("%", "%25");
  }

  private static String property(String text) {
    return data(text).replace(":", "%3A").replace(",", "%2C");
  }
}
