package io.podmuster.testing;

import static io.podmuster.testing.PlayedOperators.child;
import static io.podmuster.testing.PlayedOperators.withAnnotations;
import static io.podmuster.testing.PlayedOperators.withLabels;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Meta;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The children that KubeRay feeaf72f makes, under names that a test can foresee. */
final class PlayedRay {
  private static final String RAY = "ray.io/";

  private PlayedRay() {}

  static ObjectNode clusterOfJob(Field job) {
    return withLabels(
        child(job, Ray.RAY_CLUSTER, Meta.name(job) + "-a", job.get("spec", "rayClusterSpec")),
        Map.of(
            RAY + "job-submission-mode", job.get("spec", "submissionMode").textOr("K8sJobMode"),
            RAY + "originated-from-cr-name", Meta.name(job),
            RAY + "originated-from-crd", "RayJob"));
  }

  static List<ObjectNode> pods(Field cluster) {
    ObjectNode head = pod(cluster, cluster.get("spec", "headGroupSpec"), "head", "head");
    List<ObjectNode> pods =
        new ArrayList<>(List.of(withAnnotations(head, Map.of(RAY + "ft-enabled", "false"))));
    for (Field group : cluster.get("spec", "workerGroupSpecs").items()) {
      for (int replica = 0; replica < group.get("replicas").numberOr(0); replica++) {
        for (int host = 0; host < group.get("numOfHosts").numberOr(1); host++) {
          pods.add(worker(cluster, group, replica, host));
        }
      }
    }
    return pods;
  }

  private static ObjectNode worker(Field cluster, Field group, int replica, int host) {
    String name = group.get("groupName").text();
    boolean isMultiHost = group.get("numOfHosts").numberOr(1) > 1;
    ObjectNode pod =
        pod(cluster, group, "worker", name + "-" + replica + (isMultiHost ? "-" + host : ""));
    if (isMultiHost) {
      withLabels(
          pod,
          Map.of(
              RAY + "worker-group-replica-name",
              name + "-r" + replica,
              RAY + "replica-host-index",
              "" + host));
    }
    return withLabels(pod, Map.of(RAY + "worker-group-replica-index", "" + replica));
  }

  private static ObjectNode pod(Field cluster, Field group, String type, String suffix) {
    String name = Meta.name(cluster);
    ObjectNode pod =
        PlayedOperators.pod(
            cluster,
            name + "-" + suffix,
            group.get("template"),
            Map.of(
                "app.kubernetes.io/created-by",
                "kuberay-operator",
                "app.kubernetes.io/name",
                "kuberay",
                RAY + "cluster",
                name,
                RAY + "group",
                group.get("groupName").textOr("headgroup"),
                RAY + "identifier",
                name + "-" + type,
                RAY + "is-ray-node",
                "yes",
                RAY + "node-type",
                type));
    group
        .get("labels")
        .entries()
        .forEach((key, value) -> withLabels(pod, Map.of(key, value.text())));
    return pod;
  }
}
