package io.podmuster.gate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Recording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays what the real operators made, and holds the played operators to it. */
class RecordingsTest {
  /** Keys that only one side has. */
  private static final Set<String> NOT_COMPARED =
      Set.of(
          // The API server puts these on a Job's template.
          "batch.kubernetes.io/controller-uid",
          "batch.kubernetes.io/job-name",
          "controller-uid",
          "job-name",
          // Hashes and a version.
          "jobset.sigs.k8s.io/job-key",
          "leaderworkerset.sigs.k8s.io/group-key",
          "ray.io/upgrade-strategy-recreate-hash",
          "ray.io/kuberay-version",
          // The tests' own handle on a played leader.
          "leader-of");

  private final World world = new World();
  private final Map<String, String> uids = new HashMap<>();

  static List<GangSample> samples() {
    return Recording.SAMPLES;
  }

  static Stream<Arguments> replays() {
    return samples().stream()
        .flatMap(
            sample ->
                Stream.of(Level.WORKLOAD, Level.REPLICA, Level.ROLE)
                    .flatMap(
                        level ->
                            Stream.of(Provider.values())
                                .map(provider -> arguments(sample, level, provider))));
  }

  @ParameterizedTest(name = "{0} at level {1} under {2}")
  @MethodSource("replays")
  void realPodsGetTheirGroupsRolesAndRanks(GangSample sample, Level level, Provider provider) {
    Recording.read(sample, level, provider).forEach(this::replay);
    assertThat(world.held()).hasSize(sample.pods());

    assertThat(world.settle()).isEmpty();

    sample.verify(level, provider, world.all(Kinds.POD), world.groups(provider));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void playedChildrenHaveTheLabelsAnnotationsAndOwnersOfRealOnes(GangSample sample) {
    List<Field> played = new ArrayList<>();
    new PlayedOperators(noting(played)).run(sample.yaml(Level.WORKLOAD, Provider.COSCHEDULING));

    Stream<Field> real =
        Recording.read(sample, Level.WORKLOAD, Provider.COSCHEDULING).stream()
            .filter(object -> !isMadeByKubernetes(object));
    assertThat(played.stream().map(this::identity))
        .containsExactlyInAnyOrderElementsOf(real.map(this::identity).toList());
  }

  private void replay(Field recorded) {
    List<String> pods = world.all(Kinds.POD).stream().map(Meta::name).toList();
    Field stored = world.create(Json.parse(withUids(recorded.node().toString())));
    uids.put(Meta.uid(recorded), Meta.uid(stored));
    // The world gives a Job or StatefulSet pods of its own making, and the recorded ones come next.
    if (!Kinds.POD.describes(stored)) {
      world.all(Kinds.POD).stream()
          .map(Meta::name)
          .filter(pod -> !pods.contains(pod))
          .forEach(pod -> world.delete(Kinds.POD, pod));
    }
  }

  private static boolean isMadeByKubernetes(Field object) {
    Field owner = Meta.controller(object);
    return Kinds.JOB.describes(owner) || Kinds.STATEFUL_SET.describes(owner);
  }

  /** A Ray pod's name is random, so it is left out. */
  private String identity(Field object) {
    Field owner = Meta.controller(object);
    return withUids(
        "%s %s of %s %s: %s, template %s"
            .formatted(
                object.get("kind").text(),
                Ray.RAY_CLUSTER.describes(owner) ? "" : Meta.name(object),
                owner.get("kind").text(),
                owner.get("name").text(),
                keys(object),
                keys(object.get("spec", "template"))));
  }

  private static Map<String, String> keys(Field object) {
    Map<String, String> keys = new TreeMap<>();
    for (String map : List.of("labels", "annotations")) {
      object.get("metadata", map).entries().entrySet().stream()
          .filter(entry -> !NOT_COMPARED.contains(entry.getKey()))
          .forEach(entry -> keys.put(map + " " + entry.getKey(), entry.getValue().text()));
    }
    return keys;
  }

  private String withUids(String text) {
    return uids.keySet().stream()
        .reduce(text, (result, recorded) -> result.replace(recorded, uids.get(recorded)));
  }

  /** The world, with a note of each object as it was sent, before admission. */
  private PlayedOperators.Store noting(List<Field> sent) {
    return new PlayedOperators.Store() {
      @Override
      public Field create(JsonNode object) {
        sent.add(Field.of(object));
        Field stored = world.create(object);
        uids.put(Recording.uid(object.path("kind").asText(), Meta.name(stored)), Meta.uid(stored));
        return stored;
      }

      @Override
      public Field read(Kind kind, String name) {
        return world.read(kind, name);
      }

      @Override
      public List<Field> pods(String label, String value, int count) {
        return world.pods(label, value, count);
      }
    };
  }
}
