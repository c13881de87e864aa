package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.offload.pack.Packer;
import io.podmuster.testing.Fixtures;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackerTest {
  private final FixedSources sources =
      new FixedSources(
          """
      {kind: ConfigMap, metadata: {name: tuning}, data: {RATE: "0.1", MODE: fast}, binaryData: {blob: /w==}}
      ---
      {kind: ConfigMap, metadata: {name: plain}, data: {RATE: "0.1", MODE: fast}}
      ---
      {kind: Secret, metadata: {name: keys, annotations: {copy: everything}}, data: {a: b25l, b: dHdv}}
      """);

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      env wins over envFrom | envFrom: [{configMapRef: {name: plain}}], env: [{name: MODE, value: slow}] | MODE=slow RATE=0.1
      a prefix applies | envFrom: [{secretRef: {name: keys}, prefix: K_}] | K_a=one K_b=two
      references see earlier variables only | env: [{name: A, value: $(B)}, {name: B, value: x}, {name: C, value: $(B)-$$(B)-$B}] | A=$(B) B=x C=x-$(B)-$B
      one key of a Secret | env: [{name: A, valueFrom: {secretKeyRef: {name: keys, key: a}}}] | A=one
      what is optional and absent is left out | env: [{name: A, valueFrom: {secretKeyRef: {name: keys, key: z, optional: true}}}, {name: B}] | B=
      the pod has a name but no address | env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: B, valueFrom: {fieldRef: {fieldPath: status.podIP}}}] | A=p B=
      a request counts as a limit, rounded up | resources: {requests: {cpu: 1500m}}, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}] | A=2
      """)
  void resolvesVariables(String story, String container, String expected) {
    JsonNode sent =
        pack("containers: [{name: c, " + container + "}]", Duration.ZERO)
            .at("/pod/spec/containers/0");
    assertThat(
            sent.path("env")
                .valueStream()
                .map(
                    variable ->
                        variable.path("name").asText() + "=" + variable.path("value").asText()))
        .containsExactly(expected.split(" "));
    assertThat(sent.toString()).doesNotContain("From");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      a whole Secret, without its annotations | secret: {secretName: keys} | /secrets | [{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: team-a}, data: {a: b25l, b: dHdv}}]
      only the listed keys, under their paths | secret: {secretName: keys, items: [{key: b, path: second}]} | /secrets/0/data | {second: dHdv}
      an optional ConfigMap that is absent | configMap: {name: none, optional: true} | /configmaps | [{apiVersion: v1, kind: ConfigMap, metadata: {name: none, namespace: team-a}, data: {}}]
      binary data stays binary | configMap: {name: tuning} | /configmaps/0/binaryData | {blob: /w==}
      a projection of all sources | projected: {sources: [{secret: {name: keys, items: [{key: a, path: s}]}}, {configMap: {name: plain}}, {downwardAPI: {items: [{path: l, fieldRef: {fieldPath: metadata.labels}}]}}]} | /projectedvolumesmaps/0/data | {s: one, MODE: fast, RATE: "0.1", l: "a=\\"1\\"\\nb=\\"2\\""}
      a downward API volume becomes a projected one | downwardAPI: {defaultMode: 256, items: []} | /pod/spec/volumes | [{name: v, projected: {defaultMode: 256, sources: [{downwardAPI: {items: []}}]}}]
      a token stays behind with its mount | projected: {sources: [{serviceAccountToken: {path: token}}]} | /pod/spec | {volumes: [], containers: [{name: c, volumeMounts: []}]}
      """)
  void packsVolumes(String story, String volume, String pointer, String expected) {
    assertThat(pack(mounting(volume), Duration.ZERO).at(pointer))
        .isEqualTo(Fixtures.tree("{value: " + expected + "}").get("value"));
  }

  @Test
  void aVolumeWithItemsNamesTheObjectThatWasSent() {
    JsonNode member =
        pack(
            mounting("secret: {secretName: keys, items: [{key: b, path: second}]}"), Duration.ZERO);
    assertThat(member.at("/pod/spec/volumes/0/secret"))
        .isEqualTo(Json.object().set("secretName", member.at("/secrets/0/metadata/name")));
  }

  @Test
  void aTokenGoesAlongOnRequestWithItsAudience() {
    assertThat(
            pack(
                    mounting(
                        "projected: {sources: [{serviceAccountToken: {path: t, audience: vault}}]}"),
                    Duration.ofHours(2))
                .at("/projectedvolumesmaps/0/data/t")
                .asText())
        .isEqualTo("p for vault for PT2H");
  }

  @Test
  void aSecretThatNoContainerMountsIsNotEvenRead() {
    pack(
        "imagePullSecrets: [{name: keys}], volumes: [{name: v, secret: {secretName: keys}}], containers: [{name: c}]",
        Duration.ZERO);
    assertThat(sources.asked).isEmpty();
  }

  @Test
  void aNameThatIsAPathIsNeverLookedUp() {
    assertThatThrownBy(() -> pack(mounting("secret: {secretName: ../keys}"), Duration.ZERO))
        .hasMessage("Secret \"../keys\" does not exist");
    assertThat(sources.asked).isEmpty();
  }

  @Test
  void variablesThatDoubleAtEachStepHitTheLimit() {
    String doubling = ", {name: A, value: $(A)$(A)}".repeat(60);
    assertThatThrownBy(
            () ->
                pack(
                    "containers: [{name: c, env: [{name: A, value: x}" + doubling + "]}]",
                    Duration.ZERO))
        .hasMessage("the files and variables of all members exceed 32 MiB");
  }

  private static String mounting(String volume) {
    return "volumes: [{name: v, "
        + volume
        + "}], containers: [{name: c, volumeMounts: [{name: v}]}]";
  }

  private JsonNode pack(String spec, Duration tokenLifetime) {
    Field pod =
        Fixtures.object(
            "{metadata: {name: p, namespace: team-a, labels: {b: '2', a: '1'}}, spec: {"
                + spec
                + "}}");
    JsonNode before = pod.node().deepCopy();
    JsonNode member = Packer.pack("u", List.of(pod), sources, tokenLifetime).at("/pods/0");
    assertThat(pod.node()).as("the pod that later calls send").isEqualTo(before);
    return member;
  }
}
