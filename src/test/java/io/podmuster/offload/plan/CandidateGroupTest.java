package io.podmuster.offload.plan;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.model.Workload;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CandidateGroupTest {
  private static final Workload JOB =
      Fixtures.workload(
          "{apiVersion: batch/v1, kind: Job, spec: {parallelism: 3, template: {metadata: {labels: {podmuster.io/offload: hpc}}}}}");

  static Stream<Arguments> cases() {
    return Stream.of(
        arguments(
            "indexes compare as numbers",
            List.of(indexed("a", 10), indexed("b", 9), indexed("c", 11)),
            "b a c"),
        arguments(
            "a repeated index is no group",
            List.of(indexed("a", 0), indexed("b", 0), indexed("c", 1)),
            "pods a and b have the same index"),
        arguments(
            "a pod too many is no group",
            List.of(indexed("a", 0), indexed("b", 1), indexed("c", 2), indexed("d", 3)),
            "role main has 4 pods and needs exactly 3"),
        arguments(
            "a pod that the owner does not own takes no seat",
            List.of(indexed("a", 0), indexed("b", 1), indexed("stray", 2)),
            "role main has 2 pods and needs exactly 3"),
        arguments(
            "plain pods go by name unless all have an index",
            List.of(plain("b", 2, "podmuster.io/rank: '0'"), plain("a", 2, "")),
            "a b"),
        arguments(
            "plain pods must agree on the size",
            List.of(plain("a", 2, ""), plain("b", 3, "")),
            "its pods disagree on its size: [2, 3]"),
        arguments(
            "plain pods must agree on the endpoint",
            List.of(plain("a", 2, ""), plain("b", 2, "podmuster.io/offload: other")),
            "its pods name different endpoints"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void orders(String story, List<Field> pods, String expected) {
    Map<String, Workload> owners =
        pods.stream()
            .filter(pod -> Meta.controller(pod).isPresent() && !Meta.name(pod).equals("stray"))
            .collect(Collectors.toMap(Meta::uid, pod -> JOB));
    CandidateGroup candidate = CandidateGroup.of(pods, owners, REGISTRY);
    assertThat(
            candidate
                .lack()
                .orElse(candidate.pods().stream().map(Meta::name).collect(Collectors.joining(" "))))
        .isEqualTo(expected);
  }

  private static Field indexed(String name, int index) {
    return Fixtures.object(
        "{metadata: {name: %1$s, uid: %1$s, labels: {batch.kubernetes.io/job-completion-index: '%2$d'}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, controller: true}]}}"
            .formatted(name, index));
  }

  private static Field plain(String name, int size, String label) {
    return Fixtures.object(
        "{metadata: {name: %1$s, uid: %1$s, annotations: {podmuster.io/min-count: '%2$d'}, labels: {podmuster.io/gang-name: g, %3$s}}}"
            .formatted(name, size, label));
  }
}
