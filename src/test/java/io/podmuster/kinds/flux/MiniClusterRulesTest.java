package io.podmuster.kinds.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.rules.Finding;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MiniClusterRulesTest {
  private static String cluster(String spec) {
    return cluster(spec, "");
  }

  private static String cluster(String spec, String status) {
    String containers = spec.contains("containers:") ? "" : ", containers: [{image: solver}]";
    return "{apiVersion: flux-framework.org/v1alpha2, kind: MiniCluster, metadata: {name: sim, uid: u}, spec: {"
        + spec
        + containers
        + "}, status: {"
        + status
        + "}}";
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      size: 4, minSize: 2, maxSize: 8 |
      size: 2, minSize: 0, maxSize: 0, tasks: 0, backoffLimit: 0 |
      size: 0 | deny flux.size-out-of-range at spec.size
      size: -1 | deny flux.size-out-of-range at spec.size
      size: 5, maxSize: 4 | deny flux.size-out-of-range at spec.size
      size: 2, minSize: 3 | deny flux.size-out-of-range at spec.minSize
      size: 2, minSize: 5, maxSize: 4 | deny flux.size-out-of-range at spec.minSize
      minSize: -1 | deny flux.size-out-of-range at spec.minSize
      tasks: -1 | deny flux.bad-setting at spec.tasks
      backoffLimit: -1 | deny flux.bad-setting at spec.backoffLimit
      flux: {bursting: {hostlist: a, clusters: [{}]}} | deny flux.bad-setting at spec.flux.bursting
      pod: {resources: {cpu: 1}} | warn flux.bad-setting at spec.pod.resources
      containers: [{name: a}, {name: b}] | deny flux.bad-container at spec.containers
      containers: [{runFlux: true}, {runFlux: true}] | deny flux.bad-container at spec.containers[1].runFlux
      containers: [{runFlux: true}, {image: i}] | deny flux.bad-container at spec.containers[1].name
      containers: [{launcher: true, batch: true}] | deny flux.bad-container at spec.containers[0].batch
      containers: [{command: a, commands: {script: b}}] | deny flux.bad-container at spec.containers[0].commands.script
      containers: [{runFlux: true}, {name: b, command: a, commands: {script: b}}] |
      services: [{image: i}] | deny flux.bad-container at spec.services[0].name
      services: [{name: s, commands: {workerPre: a}}] | deny flux.bad-container at spec.services[0].commands.workerPre
      containers: [{volumes: {data: {claimName: c}}}] | deny flux.bad-container at spec.containers[0].volumes[data].path
      containers: [{volumes: {data: {hostPath: /h, secretName: s}}}] |
      network: {headlessName: A.b} | deny flux.bad-name at spec.network.headlessName
      containers: [{resources: {claims: [{name: gpu}]}}] | deny dra.dangling-claim at spec.containers[0].resources.claims[0].name
      pod: {schedulerName: volcano, labels: {podmuster.io/gang: all}} | deny gang.unknown-level at spec.pod.labels[podmuster.io/gang]
      """)
  void judgesANewCluster(String spec, String expected) {
    assertThat(Fixtures.verdicts(Fixtures.findings(cluster(spec))))
        .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
  }

  @ParameterizedTest(name = "{0} to {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      size: 2 | size: 6 |
      size: 9 | size: 6 |
      size: 2 | size: 7 | deny flux.size-out-of-range at spec.size
      size: 3, minSize: 2 | size: 1, minSize: 2 | deny flux.size-out-of-range at spec.size
      size: 2, tasks: 2 | size: 2, tasks: 4 | warn flux.edit-without-effect at spec.tasks
      size: 2, maxSize: 6 | size: 2, maxSize: 4 | warn flux.edit-without-effect at spec.maxSize
      """)
  void judgesAnUpdateUnderACeilingOfSix(String before, String after, String expected) {
    assertThat(Fixtures.verdicts(update(before, after)))
        .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
  }

  @Test
  void namesTheFrozenCeiling() {
    assertThat(update("size: 2, maxSize: 6", "size: 8, maxSize: 8"))
        .filteredOn(Finding::denies)
        .extracting(Finding::message)
        .containsExactly(
            "The size 8 is above the ceiling of 6 (status.maximumSize): Flux was told of only that many hosts when the MiniCluster was created.",
            "maxSize 8 is above the ceiling of 6 (status.maximumSize), which was frozen when the MiniCluster was created.");
  }

  @Test
  void aNewClusterGetsMaxSizeAndRunFluxButNoMinSize() {
    assertThat(Admit.created(Fixtures.tree(cluster("size: 3"))).get("spec").node().toString())
        .isEqualTo(
            "{\"size\":3,\"containers\":[{\"image\":\"solver\",\"runFlux\":true}],\"maxSize\":3}");
  }

  private static List<Finding> update(String before, String after) {
    return Fixtures.findingsOfUpdate(
        cluster(before, "maximumSize: 6"), cluster(after, "maximumSize: 6"), "");
  }
}
