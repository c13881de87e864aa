package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.model.Workload;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class RayNameClash extends RayRule {
  RayNameClash() {
    super(
        "ray.name-clash",
        Severity.DENY,
        "A container or worker group has a name that KubeRay gives to one of its own, so Kubernetes refuses the pod, or KubeRay takes the head for a worker.");
  }

  @Override
  void check(Subject subject, ClusterSpec cluster, Faults faults) {
    Workload workload = subject.workload();
    if (InvalidRayJob.selectsCluster(workload)) {
      return;
    }
    Faults ofPod = faults.leadingTo("the pod will never be made");
    if (cluster.autoscales()) {
      forbidContainer(cluster.head(), "autoscaler", "enableInTreeAutoscaling", ofPod);
    }
    if (RayAdapter.jobOf(workload).get("submissionMode").is("SidecarMode")) {
      forbidContainer(cluster.head(), "ray-job-submitter", "SidecarMode", ofPod);
    }
    for (Field group : cluster.groups()) {
      if (cluster.spec().get("historyServerOptions").isPresent()) {
        forbidContainer(group, RayVolumes.COLLECTOR, "historyServerOptions", ofPod);
      }
      // An init container of this name takes the place of KubeRay's.
      if (cluster.spec().get("tlsOptions", "enabled").isTrue()) {
        ofPod.forbid(
            group
                .get("template", "spec", "containers")
                .named("wait-for-tls-ip-san")
                .orElse(Field.ABSENT)
                .get("name"),
            "Under tlsOptions KubeRay adds an init container of this name",
            "Rename the container.");
      }
    }
    for (Field group : cluster.workers()) {
      faults
          .leadingTo(
              "KubeRay counts the head as one of its workers, and the cluster never gets the pods that it asks for")
          .addIf(
              group.get("groupName").is("headgroup"),
              group.get("groupName"),
              "The group has the name of the head's own group",
              "Rename the group.");
    }
  }

  static void forbidContainer(Field group, String name, String condition, Faults faults) {
    for (Field container : Pods.containers(group.get("template"))) {
      if (container.get("name").is(name)) {
        faults.add(
            container.get("name"),
            "Under %s KubeRay adds a container named \"%s\" too".formatted(condition, name),
            "Rename the container.");
      }
    }
  }
}
