package io.podmuster.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.rules.Finding;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The findings that a repository has accepted for now. */
public final class Baseline {
  private static final int VERSION = 1;

  private final Map<String, Integer> accepted = new HashMap<>();

  private Baseline() {}

  /** Empty if this is no baseline of a known format. */
  public static Optional<Baseline> of(Field file) {
    if (file.get("podmusterBaseline").numberOr(0) != VERSION) {
      return Optional.empty();
    }
    Baseline baseline = new Baseline();
    file.get("findings")
        .items()
        .forEach(
            finding -> baseline.accepted.merge(finding.get("fingerprint").text(), 1, Integer::sum));
    return Optional.of(baseline);
  }

  /**
   * All that would fail a strict run, but for unreadable inputs. The other keys are for whoever
   * reviews the file.
   */
  public static ObjectNode describe(RunOutcome outcome) {
    ObjectNode file = Json.object().put("podmusterBaseline", VERSION);
    ArrayNode findings = file.putArray("findings");
    for (JudgedObject object : outcome.judged()) {
      for (Finding finding : object.findings()) {
        findings
            .addObject()
            .put("fingerprint", Fingerprints.of(object, finding))
            .put("file", object.locate(FieldPath.ROOT).map(Location::file).orElse(""))
            .put("object", object.title())
            .put("rule", finding.rule())
            .put("message", finding.message());
      }
    }
    for (InputProblem problem : Lists.filter(outcome.problems(), each -> !each.fatal())) {
      findings
          .addObject()
          .put("fingerprint", Fingerprints.of(problem))
          .put("file", problem.at().file())
          .put("message", problem.message());
    }
    return file;
  }

  /** Each entry accepts one finding, so a second one like it is new. */
  boolean take(String fingerprint) {
    return accepted.getOrDefault(fingerprint, 0) > 0
        && accepted.merge(fingerprint, -1, Integer::sum) >= 0;
  }
}
