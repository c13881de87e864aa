package io.podmuster.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.manifest.SourceText;
import io.podmuster.rules.Exemption;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Rule;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.stream.Collectors;

/** SARIF 2.1.0, which code scanning services take. */
final class SarifFormat {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

  private SarifFormat() {}

  static void write(RunOutcome outcome, PrintWriter out) {
    ObjectNode log = Json.object().put("$schema", SCHEMA).put("version", "2.1.0");
    ObjectNode run = log.putArray("runs").addObject().put("columnKind", "utf16CodeUnits");
    ObjectNode driver =
        run.putObject("tool")
            .putObject("driver")
            .put("name", "Podmuster")
            .put("version", outcome.version());
    run.putArray("invocations").add(invocation(outcome));
    ArrayNode results = run.putArray("results");
    for (JudgedObject object : outcome.judged()) {
      object.findings().forEach(finding -> results.add(result(object, finding)));
      for (Exemption exemption : object.judgement().exemptions()) {
        ObjectNode result = result(object, exemption.finding());
        result
            .putArray("suppressions")
            .addObject()
            .put("kind", "inSource")
            .put("justification", exemption.reason());
        results.add(result);
      }
    }
    Set<String> used =
        results
            .valueStream()
            .map(result -> result.path("ruleId").asText())
            .collect(Collectors.toSet());
    ArrayNode rules = driver.putArray("rules");
    outcome.rules().stream()
        .filter(rule -> used.contains(rule.id()))
        .forEach(rule -> rules.add(rule(rule)));
    JsonFormat.print(log, out);
  }

  private static ObjectNode rule(Rule rule) {
    ObjectNode json = Json.object().put("id", rule.id());
    json.set("shortDescription", message(rule.summary()));
    json.set("fullDescription", message(rule.summary()));
    json.set("help", message(rule.summary() + " For examples, run: podmuster rules " + rule.id()));
    return json;
  }

  private static ObjectNode result(JudgedObject object, Finding finding) {
    ObjectNode result =
        Json.object()
            .put("ruleId", finding.rule())
            .put("level", SeverityLabel.of(finding).toString());
    result.set("message", message(finding.message() + " " + finding.fix()));
    result.putObject("partialFingerprints").put("podmuster/v1", Fingerprints.of(object, finding));
    ObjectNode location =
        object.locate(finding.field()).map(SarifFormat::location).orElseGet(Json::object);
    location
        .putArray("logicalLocations")
        .addObject()
        .put("name", finding.field().toString())
        .put("fullyQualifiedName", object.title() + " " + finding.field())
        .put("kind", "member");
    result.putArray("locations").add(location);
    return result;
  }

  private static ObjectNode invocation(RunOutcome outcome) {
    ObjectNode invocation = Json.object().put("executionSuccessful", !outcome.isIncomplete());
    ArrayNode notifications = invocation.putArray("toolExecutionNotifications");
    for (InputProblem problem : outcome.problems()) {
      notify(notifications, SeverityLabel.of(problem), problem.message())
          .putArray("locations")
          .add(location(problem.at()));
    }
    outcome
        .unread()
        .forEach(unread -> notify(notifications, SeverityLabel.ERROR, unread.message()));
    Summary.omissions(outcome)
        .forEach(omission -> notify(notifications, SeverityLabel.NOTE, omission));
    notify(notifications, SeverityLabel.NOTE, Summary.totals(outcome));
    return invocation;
  }

  private static ObjectNode notify(ArrayNode notifications, SeverityLabel grade, String text) {
    return notifications.addObject().put("level", grade.toString()).set("message", message(text));
  }

  private static ObjectNode location(Location written) {
    Location at = written.inRepository();
    ObjectNode location = Json.object();
    ObjectNode physical = location.putObject("physicalLocation");
    physical.putObject("artifactLocation").put("uri", uri(at.file()));
    physical
        .putObject("region")
        .put("startLine", at.line())
        .put("startColumn", at.column())
        .put("endColumn", at.column() + at.text().length());
    return location;
  }

  private static String uri(String file) {
    String path =
        URLEncoder.encode(
                file.equals(SourceText.STANDARD_INPUT) ? "stdin" : file, StandardCharsets.UTF_8)
            .replace("+", "%20")
            .replace("%2F", "/");
    return path.startsWith("/") ? "file://" + path : path;
  }

  /** In a SARIF message, braces would make a placeholder and {@code [text](target)} a link. */
  private static ObjectNode message(String text) {
    String plain = Printable.of(text).replace("{", "{{").replace("}", "}}").replace("](", "] (");
    return Json.object().put("text", plain);
  }
}
