package io.podmuster.admission;

import io.podmuster.rules.Exemption;
import io.podmuster.rules.Finding;
import io.podmuster.text.Printable;
import java.util.ArrayList;
import java.util.List;

/** Words findings for the API server, within what it passes on to the caller. */
public final class FindingTexts {
  /** Past this total the API server cuts every warning to 256 characters, which loses the fixes. */
  private static final int WARNING_BUDGET = 4096;

  /** A denial ends up in Events and in its controller's status, so it cannot grow without end. */
  private static final int MAX_DENIALS = 100;

  private static final int MAX_FIELD = 512;
  private static final int MAX_SENTENCES = 1024;

  private FindingTexts() {}

  static String denial(List<Finding> findings) {
    if (findings.size() == 1) {
      return line(findings.get(0));
    }
    StringBuilder message = new StringBuilder().append(findings.size()).append(" faults:");
    findings.stream()
        .limit(MAX_DENIALS)
        .forEach(finding -> message.append("\n- ").append(line(finding)));
    if (findings.size() > MAX_DENIALS) {
      message.append("\n- ").append(more(findings.size() - MAX_DENIALS));
    }
    return message.toString();
  }

  static List<String> warnings(List<Finding> findings) {
    List<String> warnings = new ArrayList<>();
    int left = WARNING_BUDGET - more(findings.size()).length();
    for (Finding finding : findings) {
      String line = line(finding);
      left -= line.length();
      if (left < 0) {
        warnings.add(more(findings.size() - warnings.size()));
        break;
      }
      warnings.add(line);
    }
    return warnings;
  }

  /** A finding on one line. */
  public static String line(Finding finding) {
    String field = Printable.clipped(finding.field().toString(), MAX_FIELD);
    return "["
        + finding.rule()
        + "] "
        + (field.isEmpty() ? "" : field + ": ")
        + Printable.clipped(finding.message(), MAX_SENTENCES)
        + " Fix: "
        + Printable.clipped(finding.fix(), MAX_SENTENCES);
  }

  /** A waived finding on one line, with the reason that was given. */
  public static String line(Exemption exemption) {
    return "["
        + exemption.finding().rule()
        + "] "
        + Printable.clipped(exemption.reason(), MAX_FIELD);
  }

  private static String more(int count) {
    return "and " + count + " more; see podmuster check";
  }
}
