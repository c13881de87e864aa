package io.podmuster.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Fixtures;
import java.math.BigDecimal;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourcesTest {
  @ParameterizedTest
  @CsvSource({
    "500m,0.5",
    "1.5Gi,1610612736",
    "1e3,1000",
    "2k,2000",
    "1E,1000000000000000000",
    "+.5,0.5",
    "100n,0.0000001",
    "1K,",
    "1e999,",
    "Gi,",
    "'',"
  })
  void readsQuantitiesByValue(String text, BigDecimal value) {
    assertThat(Quantity.parse(text).map(BigDecimal::stripTrailingZeros))
        .isEqualTo(Optional.ofNullable(value).map(BigDecimal::stripTrailingZeros));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a limit stands in for a request | containers: [{resources: {limits: {cpu: 2, memory: 1.5Gi}, requests: {cpu: 250m}}}] | {cpu: 250m, memory: 1536Mi}
      the largest init container wins | containers: [CPU1, CPU1], initContainers: [CPU3, CPU1] | {cpu: '3'}
      a sidecar adds to the containers | containers: [CPU3], initContainers: [SIDECAR] | {cpu: '5'}
      a sidecar adds to later init containers | containers: [CPU1], initContainers: [SIDECAR, CPU3] | {cpu: '5'}
      but not to earlier ones | containers: [CPU1], initContainers: [CPU3, SIDECAR] | {cpu: '3'}
      pod-level requests replace, and overhead adds | containers: [CPU1], resources: {requests: {cpu: 4}}, overhead: {cpu: 100m} | {cpu: 4100m}
      """)
  void countsAPodAsTheSchedulerDoes(String story, String spec, String expected) {
    String pod =
        "{spec: {"
            + spec.replaceAll("CPU(\\d)", "{resources: {requests: {cpu: $1}}}")
                .replace("SIDECAR", "{restartPolicy: Always, resources: {requests: {cpu: 2}}}")
            + "}}";

    assertThat(Resources.ofPod(Fixtures.object(pod)).toJson()).isEqualTo(Fixtures.tree(expected));
  }
}
