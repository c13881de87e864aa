package io.podmuster.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the response of an AdmissionReview. */
public final class ReviewWriter {
  private ReviewWriter() {}

  public static byte[] write(Review review, Verdict verdict) {
    ObjectNode answer =
        Json.object().put("apiVersion", ReviewReader.API_VERSION).put("kind", ReviewReader.KIND);
    boolean allowed = verdict.allowed();
    ObjectNode response =
        answer.putObject("response").put("uid", review.uid()).put("allowed", allowed);
    if (allowed && !verdict.patch().isEmpty()) {
      response.put("patchType", "JSONPatch").put("patch", Json.bytes(verdict.patch()));
    }
    if (!verdict.judgement().findings().isEmpty()) {
      addFindings(response, verdict.judgement());
    }
    return Json.bytes(answer);
  }

  private static void addFindings(ObjectNode response, Judgement judgement) {
    List<Finding> denials = withSeverity(judgement, Severity.DENY);
    if (!denials.isEmpty()) {
      // With the reason Invalid, kubectl would drop the message and the webhook's name.
      response
          .putObject("status")
          .put("status", "Failure")
          .put("code", 403)
          .put("reason", "Forbidden")
          .put("message", FindingTexts.denial(denials));
    }
    List<Finding> warnings = withSeverity(judgement, Severity.WARN);
    if (!warnings.isEmpty()) {
      FindingTexts.warnings(warnings).forEach(response.putArray("warnings")::add);
    }
    ObjectNode audit = response.putObject("auditAnnotations");
    for (Severity severity : Severity.values()) {
      List<Finding> findings = withSeverity(judgement, severity);
      if (!findings.isEmpty()) {
        audit.put(
            severity.toString(),
            findings.stream().map(Finding::rule).distinct().collect(Collectors.joining(",")));
      }
    }
  }

  private static List<Finding> withSeverity(Judgement judgement, Severity severity) {
    return judgement.findings().stream().filter(finding -> finding.severity() == severity).toList();
  }
}
