package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Placement;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Which nodes could hold a pod if they were empty.
 *
 * @param room how many such pods all the nodes could hold together
 * @param obstacles the number of nodes that each reason rules out
 */
record NodeFit(long nodes, long room, Map<String, Integer> obstacles) {
  /** Taints that report a node's health or drain pass by themselves. */
  private static final List<String> PASSING_TAINTS =
      List.of("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/");

  /**
   * @param judgeTaints false while someone may still add tolerations to the pod
   */
  static NodeFit of(Field pod, Resources requests, boolean judgeTaints, List<Field> nodes) {
    long fitting = 0;
    long room = 0;
    Map<String, Integer> obstacles = new TreeMap<>();
    for (Field node : nodes) {
      Resources allocatable =
          Resources.of(node.get("status", "allocatable").or(node.get("status", "capacity")));
      Optional<String> obstacle =
          Placement.mismatchWithNode(pod, node)
              .map(
                  field ->
                      field.node().isTextual()
                          ? "not matching its nodeSelector"
                          : "not matching its node affinity")
              .or(() -> judgeTaints ? taint(pod, node) : Optional.empty())
              .or(
                  () ->
                      requests.amounts().entrySet().stream()
                          .filter(
                              each -> each.getValue().compareTo(allocatable.get(each.getKey())) > 0)
                          .findFirst()
                          .map(
                              each ->
                                  "with less than "
                                      + Quantity.format(each.getKey(), each.getValue())
                                      + " "
                                      + each.getKey()));
      if (obstacle.isPresent()) {
        obstacles.merge(obstacle.get(), 1, Integer::sum);
      } else {
        fitting++;
        room += copies(requests, allocatable);
      }
    }
    return new NodeFit(fitting, room, obstacles);
  }

  private static Optional<String> taint(Field pod, Field node) {
    List<Field> lasting =
        node.get("spec", "taints").items().stream()
            .filter(taint -> PASSING_TAINTS.stream().noneMatch(taint.get("key").text()::startsWith))
            .toList();
    return Placement.untolerated(lasting, pod.get("spec", "tolerations").items())
        .map(taint -> "with taint " + taint);
  }

  private static long copies(Resources requests, Resources allocatable) {
    BigDecimal copies =
        allocatable.amounts().getOrDefault("pods", BigDecimal.valueOf(Integer.MAX_VALUE));
    for (Map.Entry<String, BigDecimal> request : requests.amounts().entrySet()) {
      if (request.getValue().signum() > 0) {
        copies =
            copies.min(allocatable.get(request.getKey()).divideToIntegralValue(request.getValue()));
      }
    }
    return copies.longValue();
  }

  /** The commonest reasons, such as "3 with less than 8 nvidia.com/gpu". */
  String describeObstacles() {
    return Texts.names(
        obstacles.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .map(each -> each.getValue() + " " + each.getKey())
            .toList());
  }
}
