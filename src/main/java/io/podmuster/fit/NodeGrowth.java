package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Placement;
import io.podmuster.kube.Selectors;
import io.podmuster.model.Integration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Looks for something that may add nodes. Finding nothing proves nothing, which is why only {@code
 * fit.nodes: fixed} allows a denial.
 */
public final class NodeGrowth {
  private static final Kind NODE_POOL =
      Kind.clusterScoped("karpenter.sh", "NodePool", "nodepools", "v1", "v1beta1");
  private static final Kind COMPUTE_CLASS =
      Kind.clusterScoped("cloud.google.com", "ComputeClass", "computeclasses", "v1");
  private static final Kind OF_AUTOPILOT =
      Kind.clusterScoped("auto.gke.io", "AllowlistedWorkload", "allowlistedworkloads", "v1");
  private static final Integration.ConsultedObject AUTOSCALER_STATUS =
      new Integration.ConsultedObject(Kinds.CONFIG_MAP, "kube-system", "cluster-autoscaler-status");

  static final Integration CONSULTS =
      Integration.of(AUTOSCALER_STATUS).glancingAt(NODE_POOL, COMPUTE_CLASS, OF_AUTOPILOT);

  private NodeGrowth() {}

  /**
   * @return a clause that says who may add a node for one of these pods
   */
  static Optional<String> find(List<PodFit> pods, Nodes nodes, ClusterView cluster) {
    if (cluster
        .get(AUTOSCALER_STATUS.kind(), AUTOSCALER_STATUS.namespace(), AUTOSCALER_STATUS.name())
        .found()
        .isPresent()) {
      return Optional.of("Cluster Autoscaler may add nodes");
    }
    List<Field> pools = cluster.list(NODE_POOL, "").orElse(List.of());
    if (pools.isEmpty()
        ? nodes.labelKeys().contains("karpenter.sh/nodepool")
        : Lists.any(pools, pool -> Lists.any(pods, pod -> mayServe(pool, pod)))) {
      return Optional.of("Karpenter may add nodes");
    }
    if (cluster.serves(OF_AUTOPILOT) == ClusterView.Served.YES
        || !cluster.list(OF_AUTOPILOT, "").orElse(List.of()).isEmpty()
        || Lists.any(
            cluster.list(COMPUTE_CLASS, "").orElse(List.of()),
            type -> type.get("spec", "nodePoolAutoCreation", "enabled").isTrue())) {
      return Optional.of("GKE may add nodes");
    }
    return Optional.empty();
  }

  /** A pool lists no sizes, so only its taints and labels can rule a pod out. */
  private static boolean mayServe(Field pool, PodFit pod) {
    Field node = pool.get("spec", "template");
    if (!pod.tolerates(node.get("spec", "taints").items())
        || Placement.mismatchWithLabels(pod.set().template(), Meta.labels(node)).isPresent()) {
      return false;
    }
    Field selector = pod.set().spec().get("nodeSelector");
    return Lists.all(
        node.get("spec", "requirements").items(),
        requirement -> {
          Field wanted = selector.key(requirement.get("key").text());
          boolean comparable =
              Set.of("In", "NotIn", "DoesNotExist").contains(requirement.get("operator").text());
          return wanted.isAbsent()
              || !comparable
              || Selectors.testOf(requirement).passes(wanted.text());
        });
  }
}
