package io.podmuster.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.model.Workload;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Edited;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds that Podmuster judges and leaves to their operators, each from a sound sample. */
class JudgedKindsTest {
  private static final String ACCOUNT =
      "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}\n---\n";

  private static String sample(String name) {
    return Scratch.read(Path.of("src/test/resources/judged", name + ".yaml"));
  }

  /** The edits give members to set at JSON pointers. */
  @ParameterizedTest(name = "{0} {1}")
  @CsvFileSource(resources = "/judged/findings.csv", delimiter = '|')
  void findsWhatTheOperatorsSourceProves(String name, String edits, String verdicts, String words) {
    Map<String, String> places = new HashMap<>();
    Fixtures.tree(edits).fieldNames().forEachRemaining(pointer -> places.put(pointer, pointer));

    Edited.of(sample(name), places, edits).gets(Objects.toString(verdicts, ""), words, "");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      volcano-job      | master 1, worker 4                             | 5
      spark            | driver 1, executor 3                           |
      grove            | router 2, gpu-worker 24                        | 7
      role-based-group | router 1, decode-leader 2, decode-worker 4     |
      llm-service      | decode 2, decode-worker 6, prefill 3           |
      """)
  void countsThePodsAndTheMinimumOfTheOperatorsGroup(String name, String pods, Long minimum) {
    Workload workload = Fixtures.workload(sample(name));

    assertThat(
            String.join(", ", Lists.map(workload.podSets(), set -> set.role() + " " + set.total())))
        .isEqualTo(pods);
    assertThat(Lists.map(workload.operatorGroups().gangs(), gang -> gang.minimum().orElseThrow()))
        .isEqualTo(Stream.ofNullable(minimum).toList());
  }

  @Test
  void sparkAddsItsOverheadToTheHeap() {
    assertThat(Fixtures.workload(sample("spark")).podSets())
        .extracting(set -> Quantity.format("memory", Resources.ofPod(set.template()).get("memory")))
        .containsExactly("896Mi", "14Gi");
  }

  @Test
  void theRolesOfTheOlderRoleBasedGroupAreReadToo() {
    Workload group =
        Fixtures.workload(
            """
        apiVersion: workloads.x-k8s.io/v1alpha1
        kind: RoleBasedGroup
        spec:
          roles:
            - {name: a, replicas: 2, leaderWorkerSet: {size: 3}}
            - {name: b, workload: {kind: LeaderWorkerSet}, leaderWorkerSet: {size: 3}}
        """);

    assertThat(group.podSets())
        .extracting(set -> set.role() + " " + set.total())
        .containsExactly("a 2", "b-leader 1", "b-worker 2");
  }

  @Test
  void whatAWrapperCreatesIsNotMissing() {
    assertThat(Fixtures.findings(ACCOUNT + sample("app-wrapper"))).isEmpty();
    assertThat(
            Fixtures.findings(
                ACCOUNT + sample("app-wrapper").replace("{name: runner}", "{name: other}")))
        .extracting(Finding::rule)
        .containsExactly("namespace.missing-service-account");
  }

  @Test
  void aVolcanoJobIsHeldAgainstItsQueue() {
    String queue =
        "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}, spec: {capability: {nvidia.com/gpu: 16}}}\n---\n";

    assertThat(Fixtures.verdicts(Fixtures.findings(queue + sample("volcano-job"))))
        .containsExactly("warn queue.above-ceiling at spec.queue");
    assertThat(
            Fixtures.findings(
                queue + sample("volcano-job").replace("plugins:", "minAvailable: 2\n  plugins:")))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"volcano-job", "spark", "grove", "role-based-group", "llm-service", "app-wrapper"})
  void anyValueInAnyPlaceGetsAVerdict(String name) {
    ObjectNode object = Fixtures.tree(sample(name));
    List<JsonNode> values =
        Lists.map(
            Field.of(Json.parse("[null, -1, 0, 99999999999, \"\", true, [], [null], {}]")).items(),
            Field::node);
    List<ObjectNode> maps = new ArrayList<>();
    collectMaps(object.get("spec"), maps);

    for (ObjectNode map : maps) {
      for (String member : List.copyOf(Field.of(map).entries().keySet())) {
        JsonNode sound = map.get(member);
        for (JsonNode value : values) {
          map.set(member, value);
          assertThatCode(() -> Fixtures.findings(object.toString()))
              .as(object.toString())
              .doesNotThrowAnyException();
        }
        map.set(member, sound);
      }
    }
  }

  private static void collectMaps(JsonNode node, List<ObjectNode> maps) {
    if (node instanceof ObjectNode map) {
      maps.add(map);
    }
    node.forEach(child -> collectMaps(child, maps));
  }
}
