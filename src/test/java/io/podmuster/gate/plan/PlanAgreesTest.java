package io.podmuster.gate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Run;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds {@code podmuster plan} equal to what the controller then makes. */
class PlanAgreesTest {
  private static final List<String> UNEVEN =
      List.of(
          """
      {apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: w, labels: {volcano.sh/queue-name: research}}, spec: {enableInTreeAutoscaling: true,
       headGroupSpec: {template: $POD}, workerGroupSpecs: [{groupName: gpu, replicas: 3, minReplicas: 1, maxReplicas: 5, template: $POD}]}}
      """,
          """
      {apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: w}, spec: {elasticPolicy: {minReplicas: 2, maxReplicas: 4},
       pytorchReplicaSpecs: {Master: {template: $TASK}, Worker: {replicas: 4, template: $TASK}}}}
      """,
          "{apiVersion: batch/v1, kind: Job, metadata: {name: w}, spec: {parallelism: 3, completions: 3, template: $TASK}}");

  /**
   * @param ranks of each role's pods; empty for a role without
   */
  private record Made(
      long minimum,
      String queue,
      String cpu,
      Map<String, Long> pods,
      Map<String, Set<Long>> ranks) {}

  static Stream<Arguments> manifests() {
    List<Arguments> all = new ArrayList<>();
    for (Level level : List.of(Level.WORKLOAD, Level.REPLICA, Level.ROLE)) {
      for (Provider provider : Provider.values()) {
        Stream.of(GangSample.values())
            .forEach(
                sample ->
                    all.add(
                        Arguments.argumentSet(
                            "%s at %s on %s".formatted(sample, level, provider),
                            sample.yaml(level, provider),
                            provider)));
        UNEVEN.forEach(
            yaml ->
                all.add(
                    Arguments.argumentSet(
                        "uneven %s at %s on %s".formatted(UNEVEN.indexOf(yaml), level, provider),
                        GangSample.expand(yaml, level, provider),
                        provider)));
      }
    }
    return all.stream();
  }

  @ParameterizedTest
  @MethodSource("manifests")
  void groupsMembersMinimumsResourcesQueuesAndRanksAreThoseOfThePlan(
      String yaml, Provider provider, @TempDir Path folder) {
    Run run =
        Run.podmuster(
            "plan", "-o", "json", Scratch.write(folder.resolve("w.yaml"), yaml).toString());
    List<Field> planned =
        Field.of(Json.parse(run.out())).get("workloads").items().stream()
            .flatMap(workload -> workload.get("groups").items().stream())
            .toList();
    World world = new World();
    new PlayedOperators(world).run(yaml);
    world.settle();

    assertThat(world.groups(provider).stream().map(group -> made(group, provider, world)))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            planned.stream()
                .flatMap(
                    group ->
                        Collections.nCopies(
                            (int) group.get("count").numberOr(0), planned(group, provider))
                            .stream())
                .toList());
    for (Field group : world.groups(provider)) {
      assertThat(planned)
          .anyMatch(
              plan ->
                  group.get("spec", "minTaskMember").entries().entrySet().stream()
                      .allMatch(
                          role ->
                              plan.get("roles")
                                  .named(role.getKey())
                                  .filter(
                                      own ->
                                          own.get("minimum")
                                              .number()
                                              .equals(role.getValue().number()))
                                  .isPresent()));
    }
  }

  private static Made made(Field group, Provider provider, World world) {
    Map<String, Long> pods = new TreeMap<>();
    Map<String, Set<Long>> ranks = new TreeMap<>();
    for (Field pod :
        Lists.filter(world.all(Kinds.POD), each -> each.label(Keys.GROUP).is(Meta.name(group)))) {
      String role = pod.label(Keys.ROLE).text();
      pods.merge(role, 1L, Long::sum);
      pod.label(Keys.RANK)
          .numberInText()
          .ifPresent(ranks.computeIfAbsent(role, unused -> new TreeSet<>())::add);
    }
    return new Made(
        provider.scheduler().minimumOf(group).numberOr(0),
        group.get("spec", "queue").text(),
        group.get("spec", "minResources", "cpu").text(),
        pods,
        ranks);
  }

  private static Made planned(Field group, Provider provider) {
    Map<String, Long> pods = new TreeMap<>();
    Map<String, Set<Long>> ranks = new TreeMap<>();
    for (Field role : group.get("roles").items()) {
      Field run = role.get("ranks");
      long count = role.get("pods").numberOr(0);
      long first = run.get("first").numberOr(0);
      long width = run.get("last").numberOr(0) - first + 1;
      pods.put(role.get("name").text(), count);
      ranks.put(
          role.get("name").text(),
          LongStream.range(0, run.isPresent() ? count : 0)
              .mapToObj(i -> first + i % width + i / width * run.get("period").numberOr(0))
              .collect(Collectors.toSet()));
    }
    // Kubernetes' own PodGroup has no field for resources.
    return new Made(
        group.get("minimum").numberOr(0),
        group.get("queue").text(),
        provider == Provider.KUBERNETES || provider == Provider.KAI
            ? ""
            : group.get("resources", "cpu").text(),
        pods,
        ranks);
  }
}
