package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.model.Workload;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidCluster extends RayRule {
  private static final List<String> RESOURCE_PARAMETERS =
      List.of("num-cpus", "num-gpus", "memory", "resources");

  InvalidCluster() {
    super(
        "ray.invalid-cluster",
        Severity.DENY,
        "The groups of a Ray cluster contradict themselves or its autoscaler. KubeRay accepts the object, records an Event and makes no pod.");
  }

  @Override
  void check(Subject subject, ClusterSpec cluster, Faults faults) {
    Workload workload = subject.workload();
    if (RayAdapter.isJob(workload) && cluster.spec().isAbsent()) {
      return;
    }
    faults.addIf(
        cluster.head().isAbsent(),
        cluster.head(),
        "The cluster has no head",
        "Add headGroupSpec, or check the indentation.");
    if (!workload.is(Ray.RAY_CLUSTER) && !InvalidRayJob.selectsCluster(workload)) {
      faults.forbid(
          cluster.spec().get("upgradeStrategy", "type"),
          "Only a RayCluster of its own may have an upgrade strategy",
          "Remove it from the cluster's spec.");
    }
    cluster.groups().forEach(group -> checkResources(group, faults));
    cluster.workers().forEach(group -> checkWorkers(group, cluster, faults));
    faults.forbidVariables(
        cluster.autoscaler(), "autoscalerOptions", "KUBERAY_GEN_AUTOSCALER_START_CMD");
    if (cluster.autoscales()) {
      checkAutoscaler(cluster, faults);
    }
  }

  private static void checkResources(Field group, Faults faults) {
    if (ClusterSpec.isSet(group.get("resources"))) {
      for (String name : RESOURCE_PARAMETERS) {
        faults.forbid(
            ClusterSpec.parameter(group, name),
            "The group states its resources both here and in its field resources",
            "Keep only one of the two.");
      }
    }
  }

  private static void checkWorkers(Field group, ClusterSpec cluster, Faults faults) {
    long least = group.get("minReplicas").numberOr(0);
    long most = group.get("maxReplicas").numberOr(Integer.MAX_VALUE);
    if (least > most) {
      faults.add(
          group.get("minReplicas").or(group.get("maxReplicas")),
          "Group \"%s\" has minReplicas %d, above its maxReplicas of %d"
              .formatted(group.get("groupName").text(), least, most),
          "Lower minReplicas, or raise maxReplicas.");
    }
    // The rule template.no-container speaks for the groups that can have pods.
    faults.addIf(
        most == 0 && ClusterSpec.rayContainer(group).isAbsent(),
        group.get("template", "spec", "containers"),
        "A group needs a container even while it has no pods",
        "Add a container, or remove the group.");
    if (group.get("priority").numberOr(0) != 0) {
      faults.addIf(
          !cluster.asksForV2() || !cluster.statesRay2(56),
          group.get("priority"),
          "A group's priority needs autoscaler v2 and a rayVersion of 2.56.0 or later",
          "Set rayVersion and autoscalerOptions.version: v2, or remove the priority.");
    }
  }

  private static void checkAutoscaler(ClusterSpec cluster, Faults faults) {
    for (Field group : cluster.workers()) {
      faults.addIf(
          group.get("suspend").isTrue(),
          group.get("suspend"),
          "A group cannot be suspended while enableInTreeAutoscaling is on",
          "Remove suspend, and set the group's minReplicas and maxReplicas to 0.");
    }
    Field version = cluster.autoscaler().get("version");
    if (version.isPresent()) {
      faults.forbidVariables(
          ClusterSpec.rayContainer(cluster.head()),
          "autoscalerOptions.version",
          ClusterSpec.V2_VARIABLE);
    }
    if (version.is("v2")) {
      cluster.groups().forEach(group -> requireNoRestart(group, "Autoscaler v2", faults));
    }
  }

  static void requireNoRestart(Field group, String feature, Faults faults) {
    Field policy = group.get("template", "spec", "restartPolicy");
    if (Values.breaks(policy, "Never"::equals)) {
      faults.add(
          policy,
          "%s allows no restartPolicy %s".formatted(feature, policy.text()),
          "Set it to Never, or remove it.");
    }
  }
}
