package io.podmuster.rules.fit;

import static io.podmuster.rules.fit.Clusters.THREE;
import static io.podmuster.rules.fit.Clusters.gang;
import static io.podmuster.rules.fit.Clusters.object;
import static io.podmuster.rules.fit.Clusters.said;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DevicesTest {
  private static final String DRA = "resource.k8s.io/v1";
  private static final String CLASS =
      object(DRA, "DeviceClass", "gpu", "spec: {extendedResourceName: example.com/gpu}");
  private static final String CLAIM = "resourceClaims: [{name: g, resourceClaimTemplateName: t}]";
  private static final String TWO_ON_ONE_NODE = slice("a", "nodeName: n0", 1, 1, 2, "");

  private static String slice(
      String name, String reach, int generation, int slices, int devices, String more) {
    String listed =
        IntStream.range(0, devices)
            .mapToObj(
                i ->
                    "{name: d%d, attributes: {model: {string: h100}, uuid: {string: u%d}, v: {version: 1.10.0}}, capacity: {memory: {value: 80Gi}}, %s}"
                        .formatted(i, i, more))
            .collect(Collectors.joining(", "));
    return object(
        DRA,
        "ResourceSlice",
        name,
        "spec: {driver: d, %s, pool: {name: p, generation: %d, resourceSliceCount: %d}, devices: [%s]}"
            .formatted(reach, generation, slices, listed));
  }

  private static List<String> judge(String slices, int pods, String request) {
    return said(
        THREE
            + CLASS
            + slices
            + object(
                DRA,
                "ResourceClaimTemplate",
                "t",
                "spec: {spec: {devices: {requests: [{name: r, %s}]}}}".formatted(request))
            + gang(pods, "", CLAIM));
  }

  private static String exactly(String more) {
    return "exactly: {deviceClassName: gpu, %s}".formatted(more);
  }

  private static String selecting(String expression) {
    return exactly("selectors: [{cel: {expression: '%s'}}]".formatted(expression));
  }

  @Test
  void eachPodTakesDevicesOfItsOwn() {
    assertThat(judge(TWO_ON_ONE_NODE, 2, exactly(""))).isEmpty();
    assertThat(judge(TWO_ON_ONE_NODE, 3, exactly("")))
        .containsExactly(
            "no-room: The gang needs 3 devices of class gpu; the one node that matches can hold 2.");
    assertThat(judge(TWO_ON_ONE_NODE, 1, exactly("count: 3")))
        .containsExactly(
            "no-device: The pod can never be scheduled: it asks for 3 devices of class gpu, and no node has more than 2.");
  }

  @Test
  void sharingAndAdminAccessLiftTheCount() {
    assertThat(
            judge(
                slice("a", "nodeName: n0", 1, 1, 1, "allowMultipleAllocations: true"),
                9,
                exactly("")))
        .isEmpty();
    assertThat(judge(TWO_ON_ONE_NODE, 9, exactly("adminAccess: true"))).isEmpty();
  }

  @Test
  void devicesThatAllNodesReachAreCountedOnce() {
    assertThat(judge(slice("a", "allNodes: true", 1, 1, 2, ""), 3, exactly("")))
        .containsExactly(
            "no-room: The gang needs 3 devices of class gpu; the 3 nodes that match can hold 2.");
  }

  @Test
  void onlyAPoolsLatestGenerationCountsAndOnlyOnceItIsWhole() {
    assertThat(judge(slice("old", "nodeName: n0", 0, 1, 8, "") + TWO_ON_ONE_NODE, 3, exactly("")))
        .hasSize(1);
    assertThat(judge(slice("a", "nodeName: n0", 1, 2, 2, ""), 3, exactly(""))).isEmpty();
  }

  @Test
  void alternativesFailOnlyIfEachDoes() {
    String choices =
        "firstAvailable: [{name: a, deviceClassName: gpu, count: 4}, {name: b, deviceClassName: gpu, count: %d}]";

    assertThat(judge(TWO_ON_ONE_NODE, 1, choices.formatted(2))).isEmpty();
    assertThat(judge(TWO_ON_ONE_NODE, 1, choices.formatted(3))).hasSize(1);
  }

  @Test
  void aClassServesItsExtendedResourceWhereNoNodeAdvertisesIt() {
    String limit = "resources: {limits: {example.com/gpu: 2}}";

    assertThat(said(THREE + CLASS + gang(9, limit, ""))).as("without slices").isEmpty();
    assertThat(said(THREE + CLASS + TWO_ON_ONE_NODE + gang(1, limit, ""))).isEmpty();
    assertThat(said(THREE + CLASS + TWO_ON_ONE_NODE + gang(2, limit, "")))
        .containsExactly(
            "no-room: The gang needs 4 example.com/gpu; the one node that matches can hold 2.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "device.driver == \"e\"",
        "device.attributes[\"d\"].model.startsWith(\"a\")",
        "device.capacity[\"d\"].memory.add(1).isGreaterThan(quantity(\"81Gi\"))",
        "device.capacity[\"d\"].memory != quantity(\"81920Mi\")",
        "device.attributes[\"d\"].v.isLessThan(semver(\"1.9.0\"))",
        "\"other\" in device.attributes",
        "has(device.attributes[\"other\"].model)",
        "cel.bind(a, device.attributes[\"d\"], a.?speed.orValue(0) > 1)",
        "device.attributes[\"d\"].exists(name, name == \"speed\")"
      })
  void aSelectorAndItsOppositeAreToldApart(String matchesNone) {
    assertThat(judge(TWO_ON_ONE_NODE, 1, selecting(matchesNone)))
        .singleElement()
        .asString()
        .startsWith("no-device");
    assertThat(judge(TWO_ON_ONE_NODE, 2, selecting("!(" + matchesNone + ")"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "isIP(device.driver)",
        "device.driver ==",
        "quantity(device.driver).sign() < 0",
        "device.driver + \"x\" == \"y\"",
        "[1,2,3,4,5,6].all(a, [1,2,3,4,5,6].all(b, [1,2,3,4,5,6].all(c, c > 0))) == false"
      })
  void aSelectorThatCannotBeRunMatches(String expression) {
    assertThat(judge(TWO_ON_ONE_NODE, 2, selecting(expression))).isEmpty();
  }

  @Test
  void devicesBeyondTheBoundOnEvaluationsMatch() {
    String byUuid = selecting("device.attributes[\"d\"].uuid == \"none\"");

    assertThat(judge(slice("a", "nodeName: n0", 1, 1, 60, ""), 1, byUuid)).hasSize(1);
    assertThat(judge(slice("a", "nodeName: n0", 1, 1, 70, ""), 1, byUuid)).isEmpty();
  }

  @Test
  void aComputeDomainSuppliesItsTemplateAndOneChannelForEachNode() {
    String cluster =
        THREE
            + object(DRA, "ResourceClaimTemplate", "other", "spec: {}")
            + object(
                "resource.nvidia.com/v1beta1",
                "ComputeDomain",
                "d",
                "spec: {channel: {resourceClaimTemplate: {name: gpu-link}}}");
    String container = "resources: {limits: {nvidia.com/gpu: 1}, claims: [{name: gpu}]}";
    String claim = "resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu-link}]";

    assertThat(Fixtures.findings(cluster + gang(3, container, claim))).isEmpty();
    assertThat(said(cluster + gang(4, container, claim)))
        .containsExactly(
            "no-room: The gang needs 4 devices of class compute-domain-default-channel.nvidia.com; the 3 nodes that match can hold 3.");
  }
}
