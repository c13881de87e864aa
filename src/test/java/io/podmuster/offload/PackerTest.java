package io.podmuster.offload;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.offload.pack.ChunkedDocument;
import io.podmuster.offload.pack.Packer;
import io.podmuster.offload.pack.PodSources;
import io.podmuster.testing.Fixtures;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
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
        .hasMessage("the variables of pod p exceed 8 MiB");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      a small key of each ConfigMap | env | {name: V#, valueFrom: {configMapKeyRef: {name: o#, key: tiny}}} |
      a small key of each Secret | env | {name: V#, valueFrom: {secretKeyRef: {name: o#, key: tiny}}} |
      a small item of each | projected | {secret: {name: o#, items: [{key: tiny, path: p#}]}} |
      a small item of each volume | volumes | configMap: {name: o#, items: [{key: tiny, path: p}]} |
      the large key of each | env | {name: V#, valueFrom: {configMapKeyRef: {name: o#, key: large}}} | the variables of pod p exceed 8 MiB
      all keys of each, overriding each other | envFrom | {secretRef: {name: o#}} | the variables of pod p exceed 8 MiB
      each as a volume | volumes | secret: {secretName: o#} | the files and variables of all members exceed 32 MiB
      each projected on the same paths | projected | {configMap: {name: o#}} | the files and variables of all members exceed 32 MiB
      one projected again and again | projected | {configMap: {name: o}} | the files and variables of all members exceed 32 MiB
      """)
  void holdsOnlyWhatThePodTakesOf280LargeObjects(
      String story, String where, String item, @Nullable String refusal) {
    String items = each(where.equals("volumes") ? "{name: v#, " + item + "}" : item);
    Field pod =
        pod(
            switch (where) {
              case "projected" -> mounting("projected: {sources: [" + items + "]}");
              case "volumes" ->
                  "volumes: ["
                      + items
                      + "], containers: [{name: c, volumeMounts: ["
                      + each("{name: v#}")
                      + "]}]";
              default -> "containers: [{name: c, " + where + ": [" + items + "]}]";
            });
    AtomicLong taken = new AtomicLong();
    Packer packer = new Packer(new LargeObjects(), Duration.ZERO, taken::addAndGet);

    Throwable failure = catchThrowable(() -> packer.pack("u", List.of(pod).iterator(), REGISTRY));

    assertThat(failure == null ? null : failure.getMessage()).isEqualTo(refusal);
    assertThat(taken.get()).isLessThan(refusal == null ? 1 << 20 : 33 << 20);
  }

  @Test
  void aFileThatAllMembersMountIsHeldOnce() throws IOException {
    AtomicLong taken = new AtomicLong();
    Field pod = pod(mounting("secret: {secretName: o}"));

    ChunkedDocument body =
        new Packer(new LargeObjects(), Duration.ZERO, taken::addAndGet)
            .pack("u", Collections.nCopies(8, pod).iterator(), REGISTRY);

    assertThat(World.parse(body).findValuesAsText("large"))
        .hasSize(8)
        .containsOnly("AAAA".repeat(250_000));
    assertThat(body.open().readAllBytes().length).isEqualTo(body.size());
    assertThat(taken.get()).isLessThan(1 << 20);
  }

  @Test
  void manyLargePodsHitTheLimit() {
    Field pod = pod("containers: [{name: c, args: [" + "x".repeat(1 << 20) + "]}]");

    assertThatThrownBy(
            () ->
                new Packer(sources, Duration.ZERO, bytes -> {})
                    .pack("u", Collections.nCopies(300, pod).iterator(), REGISTRY))
        .hasMessage("its pods and their data exceed 48 MiB as JSON");
  }

  @Test
  void anObjectIsReadOnceForAllItsKeysAndMembers() {
    Field pod =
        pod(
            "volumes: [{name: v, secret: {secretName: keys, items: [{key: b, path: p}]}}], containers: [{name: c, volumeMounts: [{name: v}], env: [{name: A, valueFrom: {secretKeyRef: {name: keys, key: a}}}]}]");

    new Packer(sources, Duration.ZERO, bytes -> {})
        .pack("u", List.of(pod, pod).iterator(), REGISTRY);

    assertThat(sources.asked).containsExactly("keys");
  }

  @Test
  void textArrivesAsItIs() {
    String text = "\"quoted\" \\ \n \u0001 é 😀".repeat(1000);
    ObjectNode configMap = Json.object().put("kind", "ConfigMap");
    configMap.putObject("metadata").put("name", "text");
    configMap.putObject("data").put("file", text);

    ChunkedDocument body =
        new Packer(new FixedSources(configMap.toString()), Duration.ZERO, bytes -> {})
            .pack("u", List.of(pod(mounting("configMap: {name: text}"))).iterator(), REGISTRY);

    assertThat(World.parse(body).at("/pods/0/configmaps/0/data/file").asText()).isEqualTo(text);
  }

  /** Every object exists, with one small key and one of a megabyte. */
  private static final class LargeObjects implements PodSources {
    private final String large = "AAAA".repeat(250_000);

    @Override
    public Optional<Field> read(Kind kind, String name) {
      ObjectNode object = Json.object();
      object.putObject("data").put("tiny", "AAAA").put("large", large);
      return Optional.of(Field.of(object));
    }

    @Override
    public String token(Field pod, String audience, Duration lifetime) {
      return "token";
    }
  }

  private static String each(String item) {
    return IntStream.range(0, 280)
        .mapToObj(i -> item.replace("#", Integer.toString(i)))
        .collect(Collectors.joining(", "));
  }

  private static Field pod(String spec) {
    return Fixtures.object(
        "{metadata: {name: p, namespace: team-a, labels: {b: '2', a: '1'}}, spec: {" + spec + "}}");
  }

  private static String mounting(String volume) {
    return "volumes: [{name: v, "
        + volume
        + "}], containers: [{name: c, volumeMounts: [{name: v}]}]";
  }

  private JsonNode pack(String spec, Duration tokenLifetime) {
    Field pod = pod(spec);
    JsonNode before = pod.node().deepCopy();
    JsonNode member =
        World.parse(
                new Packer(sources, tokenLifetime, bytes -> {})
                    .pack("u", List.of(pod).iterator(), REGISTRY))
            .at("/pods/0");
    assertThat(pod.node()).as("the pod that later calls send").isEqualTo(before);
    return member;
  }
}
