package io.podmuster.admission;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Severity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** Writes the response of an AdmissionReview. */
public final class ReviewWriter {
  private static final int MAX_EXEMPTIONS = 20;
  private static final byte[] NO_PATCH = {};

  private ReviewWriter() {}

  /** The review that the API server would send for a new object. */
  public static byte[] requestToCreate(JsonNode object, String namespace) {
    String apiVersion = object.path("apiVersion").asText();
    ObjectNode review =
        Json.object().put("apiVersion", ReviewReader.API_VERSION).put("kind", ReviewReader.KIND);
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
    request.set("object", object);
    request.putNull("oldObject");
    return Json.bytes(review);
  }

  public static byte[] write(Review review, Verdict verdict) {
    // First, so that the two generators can use the same buffers.
    byte[] patch =
        verdict.allowed() && !verdict.patch().isEmpty()
            ? Base64.getEncoder().encode(Json.bytes(verdict.patch()))
            : NO_PATCH;
    ByteArrayOutputStream answer = new ByteArrayOutputStream(0);
    try (JsonGenerator json = Json.mapper().createGenerator(answer)) {
      json.writeStartObject();
      json.writeStringField("apiVersion", ReviewReader.API_VERSION);
      json.writeStringField("kind", ReviewReader.KIND);
      json.writeObjectFieldStart("response");
      writeResponse(json, review.uid(), verdict, patch);
      json.writeEndObject();
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return answer.toByteArray();
  }

  private static void writeResponse(JsonGenerator json, String uid, Verdict verdict, byte[] patch)
      throws IOException {
    json.writeStringField("uid", uid);
    json.writeBooleanField("allowed", verdict.allowed());
    if (patch.length > 0) {
      json.writeStringField("patchType", "JSONPatch");
      json.writeFieldName("patch");
      // Base64 holds nothing to escape, and this is most of the answer.
      json.writeRawUTF8String(patch, 0, patch.length);
    }
    if (!verdict.judgement().isClean()) {
      for (Map.Entry<String, JsonNode> member : findings(verdict.judgement()).properties()) {
        json.writePOJOField(member.getKey(), member.getValue());
      }
    }
  }

  private static ObjectNode findings(Judgement judgement) {
    ObjectNode response = Json.object();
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
    return response;
  }

  private static List<Finding> withSeverity(Judgement judgement, Severity severity) {
    return judgement.findings().stream().filter(finding -> finding.severity() == severity).toList();
  }
}
