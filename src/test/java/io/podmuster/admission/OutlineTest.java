package io.podmuster.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Lists;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Reviews;
import io.podmuster.testing.Webhooks;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reviews past a limit, from their bytes to their verdict. */
class OutlineTest {
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {podmuster.io/gang: workload}, finalizers: [a, b]}
      spec: {schedulingGates: [{name: one}, {name: two}], containers: [{name: m, image: a, args: HOLE}]}
      """;
  private static final String WIDE = "[" + "\"\",".repeat(210_000) + "\"\"]";
  private static final String DEEP = "[".repeat(1001) + "]".repeat(1001);
  private static final String WARN_ONLY = "policy: {warnOnly: true}";

  @Test
  void aRefusalNamesTheLimitAndTheField() {
    assertThat(lines(validate(Reviews.toCreate(POD), WIDE, "")))
        .containsExactly(
            "deny [limit.too-large] spec.containers[0].args: The object is too large for Podmuster to judge: it holds more than 200000 JSON values. Fix: Shorten the field, or split the workload.");
    assertThat(lines(validate(Reviews.toCreate(POD), DEEP, "")))
        .singleElement()
        .asString()
        .startsWith("deny [limit.too-large] spec.containers[0].args[0]")
        .contains("nests more than 256 levels deep");
  }

  @Test
  void whatNoApiServerSendsIsRefusedToo() {
    String bottomless = "[".repeat(20_000) + "]".repeat(20_000);
    assertThat(validate(Reviews.toCreate(POD), bottomless, "").allowed()).isFalse();
    assertThat(validate(update(POD, POD), bottomless, "").allowed()).isFalse();
  }

  @Test
  void whereNothingIsEnforcedItIsAWarning() {
    assertThat(lines(validate(Reviews.toCreate(POD), WIDE, WARN_ONLY)))
        .singleElement()
        .asString()
        .startsWith("warn");
  }

  @Test
  void anOwnerReferenceCountsOnlyFromATrustedController() {
    ObjectNode review =
        Reviews.toCreate(
            POD.replace(
                "finalizers: [a, b]",
                "ownerReferences: [{name: x}, {apiVersion: batch/v1, kind: Job, name: j, controller: true}]"));
    assertThat(validate(review, WIDE, "").allowed()).isFalse();
    review
        .withObject("/request/userInfo")
        .put("username", "system:serviceaccount:kube-system:job-controller");
    assertThat(lines(validate(review, WIDE, ""))).singleElement().asString().startsWith("warn");
  }

  @Test
  void anExemptionCountsWherePolicyListsIt() {
    ObjectNode review =
        Reviews.toCreate(
            POD.replace(
                "finalizers: [a, b]",
                "annotations: {exempt.podmuster.io/limit.too-large: generated}"));
    assertThat(validate(review, WIDE, "").allowed()).isFalse();
    assertThat(
            validate(review, WIDE, "policy: {exemptable: [limit.too-large]}")
                .judgement()
                .exemptions())
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [a, b]         | [a]              | true
          '{name: one},' | ''               | true
          image: a       | image: b         | false
          gang: workload | 'gang: workload, x: y' | false
          """)
  void onlyAnUpdateThatLetsGoPasses(String from, String to, boolean passes) {
    for (String padding : List.of(WIDE, DEEP)) {
      Verdict verdict = validate(update(POD, POD.replace(from, to)), padding, "");
      assertThat(verdict.allowed()).isEqualTo(passes);
      assertThat(verdict.judgement().isClean()).isEqualTo(passes);
    }
  }

  @Test
  void paddingDoesNotHideTheOffloadGate() {
    String offloaded = POD.replace("name: two", "name: podmuster.io/offload");
    Verdict verdict =
        validate(update(offloaded, POD.replace(", {name: two}", "")), WIDE, WARN_ONLY);
    assertThat(lines(verdict))
        .singleElement()
        .asString()
        .startsWith("deny [offload.protected-field]");
  }

  @Test
  void aPodThatNeedsAStampIsRefusedWhateverThePolicy() {
    Mutating mutating = new Webhooks(SettingsLoader.parse(WARN_ONLY), ClusterView.BLIND).mutating();
    ReviewReader.Parsed member = read(Reviews.toCreate(POD), WIDE);
    ReviewReader.Parsed other =
        read(Reviews.toCreate(POD.replace("podmuster.io/gang", "app")), WIDE);
    assertThat(mutating.review(member.review(), member.excess().orElseThrow()).allowed()).isFalse();
    assertThat(mutating.review(other.review(), other.excess().orElseThrow()).allowed()).isTrue();
  }

  @Test
  void anObjectThatCouldBeCreatedCanBeUpdated() {
    String nearlyTooWide = "[" + "\"\",".repeat(199_000) + "\"\"]";
    ReviewReader.Parsed parsed =
        read(update(POD, POD.replace("image: a", "image: b")), nearlyTooWide);
    assertThat(parsed.excess()).isEmpty();
    assertThat(parsed.review().object().at("/spec/containers/0/image").asText()).isEqualTo("b");
    assertThat(parsed.review().oldObject().at("/spec/containers/0/image").asText()).isEqualTo("a");
  }

  @Test
  void theOutlineIsTheSameInWhateverPiecesTheBodyComes() {
    byte[] body = bytes(update(POD, POD), "[\"é😀\", 1.5, {\"ü\": null}]");
    Outline whole = new Outline();
    whole.feed(body, body.length);
    Outline pieces = new Outline();
    for (byte each : body) {
      pieces.feed(new byte[] {each}, 1);
    }
    assertThat(pieces.finish("")).isEqualTo(whole.finish(""));
  }

  private static ObjectNode update(String before, String after) {
    return Reviews.toUpdate(Fixtures.tree(before), Fixtures.tree(after));
  }

  private static byte[] bytes(ObjectNode review, String args) {
    return review.toString().replace("\"HOLE\"", args).getBytes(StandardCharsets.UTF_8);
  }

  private static ReviewReader.Parsed read(ObjectNode review, String args) {
    byte[] body = bytes(review, args);
    return ReviewReader.read(body, body.length);
  }

  private static Verdict validate(ObjectNode review, String args, String settings) {
    ReviewReader.Parsed parsed = read(review, args);
    return new Webhooks(SettingsLoader.parse(settings), ClusterView.BLIND)
        .validating()
        .review(parsed.review(), parsed.excess().orElseThrow());
  }

  private static List<String> lines(Verdict verdict) {
    return Lists.map(
        verdict.judgement().findings(), found -> found.severity() + " " + FindingTexts.line(found));
  }
}
