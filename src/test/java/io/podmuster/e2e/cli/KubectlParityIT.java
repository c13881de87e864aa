package io.podmuster.e2e.cli;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Json;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Manifests;
import io.podmuster.testing.Command;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manifest reader against the real kubectl and API server. */
class KubectlParityIT {
  @RegisterExtension static final E2e E2E = E2e.withoutPodmuster();

  private static final String HEAD =
      "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: sample}\n";

  private static Command readByKubectl(String yaml) {
    return Command.run(
        List.of(
            Command.tool("kubectl"), "annotate", "--local", "-o", "json", "-f", "-", "seen=yes"),
        Map.of("KUBECONFIG", E2E.testbed().kubeconfig().toString()),
        yaml);
  }

  private static Manifests read(String yaml) {
    Manifests manifests = new Manifests(REGISTRY, E2E.namespace());
    manifests.add("sample.yaml", yaml.getBytes(StandardCharsets.UTF_8));
    return manifests;
  }

  private static void assertReadAlike(String yaml) {
    JsonNode ours = read(yaml).objects().get(0).tree().get("spec");
    JsonNode theirs = Json.parse(readByKubectl(yaml).succeeded()).get("spec");
    assertThat(ours.size()).isEqualTo(theirs.size());
    theirs.forEachEntry((key, value) -> assertThat(ours.get(key)).as(key).isEqualTo(value));
  }

  @Test
  void scalarsGetTheSameTypes() {
    Stream<String> known =
        Stream.of(
            "y",
            "n",
            "Yes",
            "yEs",
            "on",
            "OFF",
            "True",
            "~",
            "Null",
            "0644",
            "0o644",
            "0888",
            "0x_1F",
            "0b101",
            "-0b1",
            "1_000",
            "1e3",
            "1.0",
            "1.10",
            "1.",
            "-.5",
            "._5",
            ".5_0",
            "1:30",
            "190:20:30.15",
            "2026-01-15",
            "2026-01-15T09:00:00Z",
            "1e999",
            "1.2.3",
            "9007199254740993",
            "0x1p4",
            "1d",
            "1f",
            "=",
            "<<",
            "!!str 1",
            "!!float 1",
            "!other 1",
            "! 1",
            "!!binary aGk=",
            "'1'",
            "\"\\x41\\u00e9\"");
    Random random = new Random(4);
    Stream<String> generated =
        Stream.generate(
                () ->
                    random
                        .ints(1 + random.nextInt(5), 0, 16)
                        .mapToObj(i -> "00178_.exob+-E9X".substring(i, i + 1))
                        .collect(Collectors.joining()))
            .filter(text -> !text.equals("-"))
            .limit(5000);
    assertReadAlike(
        Stream.concat(known, generated)
            .distinct()
            .map(scalar -> "  " + TextNode.valueOf(scalar) + ": " + scalar + "\n")
            .collect(Collectors.joining("", HEAD + "spec:\n", "")));
  }

  @Test
  void mergesRepeatedKeysAndTabsGiveTheSameTree() {
    assertReadAlike(
        HEAD
            + """
        spec:
          base: &base {a: 1, b: 1}
          keyAfter: {<<: *base, a: 2}
          keyBefore: {a: 2, <<: *base}
          several: {<<: [{a: 3}, *base]}
          repeated: {a: 1, a: 2}
          keys: {1: a, on: b, 0x10: c}
          tabbed:\t"a\tb"\t# comment
          spaced: a
            \t
            \tb
            \t# comment
          items:
          - a
           \t
          flow: [a:b, http://example.com/x, {c: d:e}, f,
        \t\tg]
          folded: >-
            one\ttwo
            \tthree

            four
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec: .inf",
        "spec: {[a]: b}",
        "spec: {~: b}",
        "spec:\n\ta: b",
        "spec:\n  a: b\n  \t\n  c: d",
        "spec:\n  a: 'b'\n    \t\n  c: d",
        "spec: !!int x",
        "spec: {<<: 1}"
      })
  void bothRefuse(String body) {
    assertThat(readByKubectl(HEAD + body).exitCode()).isNotZero();
    assertThat(read(HEAD + body).problems()).anyMatch(InputProblem::fatal);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: '2'}}}]}}",
        "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}",
        "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}"
      })
  void everyDefaultIsOneThatTheApiServerSets(String yaml) {
    assertContains(E2E.api().dryRun(yaml).succeeded(), read(yaml).objects().get(0).tree(), "");
  }

  private static void assertContains(JsonNode stored, JsonNode ours, String path) {
    if (ours.isValueNode()) {
      assertThat(ours).as(path).isEqualTo(stored);
    }
    ours.forEachEntry((key, value) -> assertContains(stored.path(key), value, path + "." + key));
    for (int i = 0; ours.isArray() && i < ours.size(); i++) {
      assertContains(stored.path(i), ours.get(i), path + "[" + i + "]");
    }
  }
}
