package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.kube.Pods;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.GangFlagSettings;
import io.podmuster.settings.Severity;
import java.util.Set;

final class LikelyRefused extends RayRule {
  /** KubeRay labels a multi-host replica's pods with the group's name and a random suffix. */
  private static final int LONGEST_MULTI_HOST_NAME = Names.MAX_LABEL - "-abcde".length();

  LikelyRefused() {
    super(
        "ray.likely-refused",
        Severity.WARN,
        "KubeRay 1.6 and later never run the object in full, with their default settings or with the flag that the setting gangFlags declares. An older release or another setting may.");
  }

  @Override
  void check(Subject subject, ClusterSpec cluster, Faults faults) {
    Workload workload = subject.workload();
    checkValidation(
        workload,
        cluster,
        faults.leadingTo("KubeRay 1.6 and later will never start the " + workload.kind()));
    checkBatchScheduler(workload, subject.settings().gangFlags().kuberay(), faults);
    if (InvalidRayJob.selectsCluster(workload)) {
      return;
    }
    for (PodSet set : workload.members()) {
      if (set.use() != PodSet.Use.NEVER) {
        checkPods(
            workload, set, cluster, faults.leadingTo("Kubernetes will refuse the group's pods"));
      }
    }
  }

  private static void checkValidation(Workload workload, ClusterSpec cluster, Faults faults) {
    for (Field group : cluster.groups()) {
      Field labels = ClusterSpec.parameter(group, "labels");
      faults.addIf(
          labels.isPresent(),
          labels,
          "Ray's labels cannot be set in rayStartParams",
          "Move them to the group's field labels.");
    }
    for (Field group : cluster.workers()) {
      Field idle = group.get("idleTimeoutSeconds");
      faults.requireAtLeast(0, group.get("minReplicas"));
      faults.requireAtLeast(0, idle);
      faults.addIf(
          idle.isPresent() && !cluster.asksForV2(),
          idle,
          "A group's idleTimeoutSeconds needs autoscaler v2",
          "Set autoscalerOptions.version to v2, or remove the field.");
    }
    faults.requireAtLeast(0, cluster.autoscaler().get("idleTimeoutSeconds"));
    faults.addIf(
        !cluster.autoscales() && cluster.asksForV2ByVariable(),
        cluster.headVariable(ClusterSpec.V2_VARIABLE),
        "The head asks for autoscaler v2 while enableInTreeAutoscaling is off",
        "Turn autoscaling on, or remove the variable.");
    Field retries = RayAdapter.jobOf(workload).get("backoffLimit");
    faults.addIf(
        InvalidRayJob.selectsCluster(workload) && retries.numberOr(0) > 0,
        retries,
        "A job on an existing cluster cannot be retried",
        "Remove backoffLimit.");
  }

  private static void checkPods(Workload workload, PodSet set, ClusterSpec cluster, Faults faults) {
    Field group = set.source();
    Field name = group.get("groupName");
    if (name.isPresent()) {
      RayNameClash.forbidContainer(
          group, "wait-gcs-ready", "its default ENABLE_INIT_CONTAINER_INJECTION=true", faults);
      long hosts = group.get("numOfHosts").numberOr(1);
      if (hosts > 1
          && name.text().length() > LONGEST_MULTI_HOST_NAME
          && Names.isLabelValue(name.text())) {
        faults.add(
            name,
            "The gate RayMultiHostIndexing, on since KubeRay 1.6, labels pods with this name and 6 more characters, which passes 63",
            "Shorten the name to %d characters.".formatted(LONGEST_MULTI_HOST_NAME));
      }
      // A RayJob or RayService drops a 0 when it writes its cluster, which then gets the default.
      faults
          .leadingTo("the group will get no pods")
          .requireAtLeast(workload.is(Ray.RAY_CLUSTER) ? 1 : 0, group.get("numOfHosts"));
    }
    if (ClusterSpec.parameter(group, "plasma-directory").isPresent()
        && set.supplies().adds(RayVolumes.SHARED_MEMORY)
        && set.spec().get("volumes").named(RayVolumes.SHARED_MEMORY).isEmpty()) {
      for (Field container : Pods.containers(set.template())) {
        faults.forbid(
            container
                .get("volumeMounts")
                .named(RayVolumes.SHARED_MEMORY)
                .orElse(Field.ABSENT)
                .get("name"),
            "With a plasma-directory, KubeRay 1.6 and later add no volume \"shared-mem\"",
            "Declare the volume, or remove the mount.");
      }
    }
    if (name.isAbsent() && cluster.autoscales()) {
      checkAutoscalerMounts(set, cluster, faults);
    }
  }

  /** A warning, since a webhook may still add the volume. */
  private static void checkAutoscalerMounts(PodSet head, ClusterSpec cluster, Faults faults) {
    Set<String> declared = Values.names(head.spec().get("volumes"));
    for (Field mount : cluster.autoscaler().get("volumeMounts").items()) {
      Field name = mount.get("name");
      faults.addIf(
          !declared.contains(name.text()) && !head.supplies().adds(name.text()),
          name,
          "The autoscaler mounts a volume that the head does not declare",
          "Add it to the head's spec.volumes, or remove the mount.");
    }
  }

  /** It follows each plugin's DoBatchSchedulingOnSubmission. */
  private static void checkBatchScheduler(Workload workload, String flag, Faults faults) {
    Field object = workload.object();
    Field mode = RayAdapter.jobOf(workload).get("submissionMode");
    boolean job = RayAdapter.isJob(workload);
    String under = "Under --batch-scheduler=" + flag + " (the setting gangFlags.kuberay), ";
    switch (flag) {
      case GangFlagSettings.SCHEDULER_PLUGINS ->
          faults.addIf(
              job,
              object.get("kind"),
              under + "RayJobs are not supported",
              "Use a RayCluster, or ask an administrator.");
      case GangFlagSettings.KAI ->
          faults.addIf(
              job && mode.textOr("K8sJobMode").equals("K8sJobMode"),
              mode,
              under + "K8sJobMode is not supported",
              "Set submissionMode to SidecarMode or HTTPMode.");
      case GangFlagSettings.VOLCANO -> {
        faults.addIf(
            job && workload.spec().isAbsent() && InvalidRayJob.selectsCluster(workload),
            RayAdapter.jobOf(workload).get("clusterSelector"),
            under + "a job cannot use an existing cluster",
            "Give the job a rayClusterSpec of its own.");
        Field tier = workload.body().label("volcano.sh/network-topology-highest-tier-allowed");
        faults.addIf(
            object.label("volcano.sh/network-topology-mode").isPresent()
                && tier.isPresent()
                && tier.numberInText().isEmpty(),
            tier,
            under + "the tier must be a whole number",
            "Write a number in quotes, such as \"1\".");
      }
      default -> {}
    }
  }

  @Override
  public boolean isConfirmedBy(String eventReason) {
    return isRefusal(eventReason);
  }
}
