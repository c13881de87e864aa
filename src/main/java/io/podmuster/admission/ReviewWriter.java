package io.podmuster.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Severity;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** Writes the response of an AdmissionReview. */
public final class ReviewWriter {
  private static final int MAX_EXEMPTIONS = 20;

  private ReviewWriter() {}

  /** The review that the API server would send for a new object. */
  public static byte[] requestToCreate(JsonNode object, String namespace) {
    String apiVersion = object.path("apiVersion").asText();
    ObjectNode review = envelope();
    ObjectNode request =
        review
            .putObject("request")
            .put("uid", UUID.randomUUID().toString())
            .put("operation", "CREATE")
            .put("namespace", namespace)
            .put("name", Meta.name(Field.of(object)))
            .put("dryRun", false);
    request
        .putObject("kind")
        .put("group", Kind.groupOf(apiVersion))
        .put("version", apiVersion.substring(apiVersion.indexOf('/') + 1))
        .put("kind", object.path("kind").asText());
    request.putNull("oldObject").set("object", object);
    return Json.bytes(review);
  }

  private static ObjectNode envelope() {
    return Json.object().put("apiVersion", ReviewReader.API_VERSION).put("kind", ReviewReader.KIND);
  }

  public static byte[] write(Review review, Verdict verdict) {
    ObjectNode answer = envelope();
    boolean allowed = verdict.allowed();
    ObjectNode response =
        answer.putObject("response").put("uid", review.uid()).put("allowed", allowed);
    if (allowed && !verdict.patch().isEmpty()) {
      response
          .put("patchType", "JSONPatch")
          .put("patch", Base64.getEncoder().encodeToString(Json.bytes(verdict.patch())));
    }
    if (!verdict.judgement().equals(Judgement.CLEAN)) {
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
    if (!judgement.exemptions().isEmpty()) {
      audit.put(
          "exempt",
          judgement.exemptions().stream()
              .map(FindingTexts::line)
              .distinct()
              .limit(MAX_EXEMPTIONS)
              .collect(Collectors.joining("; ")));
    }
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
