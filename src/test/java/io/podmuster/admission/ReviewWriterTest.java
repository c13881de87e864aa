package io.podmuster.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.rules.Exemption;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Severity;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Reviews;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReviewWriterTest {
  private static final Review REVIEW =
      Reviews.read(Reviews.toCreate("{apiVersion: v1, kind: Pod}").toString());
  private static final ArrayNode PATCH =
      (ArrayNode) Json.parse("[{\"op\":\"add\",\"path\":\"/a\",\"value\":\"ü\"}]");

  @Test
  void allowsWithNothingButTheUid() {
    assertThat(new String(ReviewWriter.write(REVIEW, Verdict.allow()), StandardCharsets.UTF_8))
        .isEqualTo(
            "{\"apiVersion\":\"admission.k8s.io/v1\",\"kind\":\"AdmissionReview\",\"response\":{\"uid\":\""
                + REVIEW.uid()
                + "\",\"allowed\":true}}");
  }

  @Test
  void sendsAPatchWithItsType() {
    JsonNode response = respond(new Verdict(PATCH, Judgement.CLEAN));

    assertThat(response.path("patchType").asText()).isEqualTo("JSONPatch");
    assertThat(Base64.getDecoder().decode(response.path("patch").asText()))
        .isEqualTo(Json.bytes(PATCH));
  }

  @Test
  void givesEachSeverityItsOwnChannel() {
    Judgement judgement =
        new Judgement(
            List.of(
                finding("a.one", Severity.DENY, "First."),
                finding("a.two", Severity.WARN, "Second."),
                finding("a.three", Severity.DENY, "Third."),
                finding("a.four", Severity.AUDIT, "Unseen.")),
            List.of(new Exemption(finding("a.five", Severity.DENY, "Waived."), "a known\nquirk")));

    assertThat(((ObjectNode) respond(new Verdict(PATCH, judgement))).<JsonNode>without("uid"))
        .isEqualTo(
            Fixtures.tree(
                """
        allowed: false
        status:
          status: Failure
          code: 403
          reason: Forbidden
          message: |-
            2 faults:
            - [a.one] spec.size: First. Fix: Mend it.
            - [a.three] spec.size: Third. Fix: Mend it.
        warnings: ["[a.two] spec.size: Second. Fix: Mend it."]
        auditAnnotations: {deny: "a.one,a.three", warn: a.two, audit: a.four, exempt: "[a.five] a known quirk"}
        """));
  }

  @Test
  void keepsControlCharactersOutOfAWarning() {
    JsonNode response =
        respond(List.of(finding("a.one", Severity.WARN, "a\nb\u001b\u0085c\ud800d\ud83d\ude80")));

    assertThat(response.at("/warnings/0").asText())
        .isEqualTo("[a.one] spec.size: a b  c d\ud83d\ude80 Fix: Mend it.");
  }

  @Test
  void countsTheWarningsThatTheApiServerWouldCut() {
    List<String> warnings =
        respond(many(30, Severity.WARN, 500))
            .path("warnings")
            .valueStream()
            .map(JsonNode::asText)
            .toList();

    assertThat(String.join("", warnings)).hasSizeLessThanOrEqualTo(4096);
    assertThat(warnings).hasSize(8).endsWith("and 23 more; see podmuster check");
    assertThat(warnings.subList(0, 7)).allMatch(warning -> warning.endsWith("Fix: Mend it."));
  }

  @Test
  void boundsADenialAndKeepsItsFixes() {
    List<String> lines =
        respond(many(150, Severity.DENY, 50_000)).at("/status/message").asText().lines().toList();

    assertThat(lines)
        .hasSize(102)
        .startsWith("150 faults:")
        .endsWith("- and 50 more; see podmuster check");
    assertThat(lines.get(1)).hasSizeLessThan(1100).endsWith("x... Fix: Mend it.");
  }

  private static List<Finding> many(int count, Severity severity, int length) {
    return Collections.nCopies(count, finding("a.one", severity, "x".repeat(length)));
  }

  private static Finding finding(String rule, Severity severity, String message) {
    return new Finding(
        rule, severity, FieldPath.ROOT.field("spec").field("size"), message, "Mend it.");
  }

  private static JsonNode respond(List<Finding> findings) {
    return respond(Verdict.of(new Judgement(findings)));
  }

  private static JsonNode respond(Verdict verdict) {
    return Json.parse(new String(ReviewWriter.write(REVIEW, verdict), StandardCharsets.UTF_8))
        .path("response");
  }
}
