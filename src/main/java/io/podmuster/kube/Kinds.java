package io.podmuster.kube;

import static io.podmuster.kube.Kind.clusterScoped;
import static io.podmuster.kube.Kind.namespaced;

import io.podmuster.json.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Every kind that Podmuster reads or writes. */
public final class Kinds {
  private static final List<Kind> KNOWN = new ArrayList<>();
  private static final String KUEUE = "kueue.x-k8s.io";
  private static final String TRAINER = "trainer.kubeflow.org";
  private static final String[] DRA = {"v1", "v1beta2", "v1beta1"};

  public static final Kind POD = known(namespaced("", "Pod", "pods", "v1"));
  public static final Kind POD_TEMPLATE =
      known(namespaced("", "PodTemplate", "podtemplates", "v1"));
  public static final Kind CONFIG_MAP = known(namespaced("", "ConfigMap", "configmaps", "v1"));
  public static final Kind SECRET = known(namespaced("", "Secret", "secrets", "v1"));
  public static final Kind EVENT = known(namespaced("", "Event", "events", "v1"));
  public static final Kind LIMIT_RANGE = known(namespaced("", "LimitRange", "limitranges", "v1"));
  public static final Kind SERVICE_ACCOUNT =
      known(namespaced("", "ServiceAccount", "serviceaccounts", "v1"));
  public static final Kind NAMESPACE = known(clusterScoped("", "Namespace", "namespaces", "v1"));
  public static final Kind NODE = known(clusterScoped("", "Node", "nodes", "v1"));
  public static final Kind LEASE =
      known(namespaced("coordination.k8s.io", "Lease", "leases", "v1"));
  public static final Kind RUNTIME_CLASS =
      known(clusterScoped("node.k8s.io", "RuntimeClass", "runtimeclasses", "v1"));
  public static final Kind PRIORITY_CLASS =
      known(clusterScoped("scheduling.k8s.io", "PriorityClass", "priorityclasses", "v1"));
  public static final Kind MUTATING_WEBHOOKS =
      known(
          clusterScoped(
              "admissionregistration.k8s.io",
              "MutatingWebhookConfiguration",
              "mutatingwebhookconfigurations",
              "v1"));
  public static final Kind VALIDATING_WEBHOOKS =
      known(
          clusterScoped(
              "admissionregistration.k8s.io",
              "ValidatingWebhookConfiguration",
              "validatingwebhookconfigurations",
              "v1"));

  public static final Kind JOB = known(namespaced("batch", "Job", "jobs", "v1"));
  public static final Kind CRON_JOB = known(namespaced("batch", "CronJob", "cronjobs", "v1"));
  public static final Kind DEPLOYMENT =
      known(namespaced("apps", "Deployment", "deployments", "v1"));
  public static final Kind REPLICA_SET =
      known(namespaced("apps", "ReplicaSet", "replicasets", "v1"));
  public static final Kind DAEMON_SET = known(namespaced("apps", "DaemonSet", "daemonsets", "v1"));
  public static final Kind REPLICATION_CONTROLLER =
      known(namespaced("", "ReplicationController", "replicationcontrollers", "v1"));
  public static final Kind STATEFUL_SET =
      known(namespaced("apps", "StatefulSet", "statefulsets", "v1"));
  public static final Kind LEADER_WORKER_SET =
      known(namespaced("leaderworkerset.x-k8s.io", "LeaderWorkerSet", "leaderworkersets", "v1"));
  public static final Kind DISAGGREGATED_SET =
      known(namespaced("disaggregatedset.x-k8s.io", "DisaggregatedSet", "disaggregatedsets", "v1"));
  public static final Kind JOB_SET =
      known(namespaced("jobset.x-k8s.io", "JobSet", "jobsets", "v1alpha2"));
  public static final Kind TRAIN_JOB =
      known(namespaced(TRAINER, "TrainJob", "trainjobs", "v1alpha1"));
  public static final Kind TRAINING_RUNTIME =
      known(namespaced(TRAINER, "TrainingRuntime", "trainingruntimes", "v1alpha1"));
  public static final Kind CLUSTER_TRAINING_RUNTIME =
      known(
          clusterScoped(TRAINER, "ClusterTrainingRuntime", "clustertrainingruntimes", "v1alpha1"));
  public static final Kind RAY_CLUSTER =
      known(namespaced("ray.io", "RayCluster", "rayclusters", "v1"));
  public static final Kind RAY_JOB = known(namespaced("ray.io", "RayJob", "rayjobs", "v1"));
  public static final Kind RAY_SERVICE =
      known(namespaced("ray.io", "RayService", "rayservices", "v1"));
  public static final Kind MPI_JOB =
      known(namespaced("kubeflow.org", "MPIJob", "mpijobs", "v2beta1"));
  public static final Kind PYTORCH_JOB =
      known(namespaced("kubeflow.org", "PyTorchJob", "pytorchjobs", "v1"));
  public static final Kind MINI_CLUSTER =
      known(namespaced("flux-framework.org", "MiniCluster", "miniclusters", "v1alpha2"));
  public static final Kind ENSEMBLE =
      known(namespaced("ensemble.flux-framework.org", "Ensemble", "ensembles", "v1alpha1"));

  public static final Kind NATIVE_POD_GROUP =
      known(
          namespaced(
              "scheduling.k8s.io", "PodGroup", "podgroups", "v1beta1", "v1alpha2", "v1alpha3"));
  public static final Kind NATIVE_WORKLOAD =
      known(
          namespaced(
              "scheduling.k8s.io", "Workload", "workloads", "v1beta1", "v1alpha2", "v1alpha3"));
  public static final Kind VOLCANO_POD_GROUP =
      known(namespaced("scheduling.volcano.sh", "PodGroup", "podgroups", "v1beta1"));
  public static final Kind VOLCANO_QUEUE =
      known(clusterScoped("scheduling.volcano.sh", "Queue", "queues", "v1beta1"));
  public static final Kind COSCHEDULING_POD_GROUP =
      known(namespaced("scheduling.x-k8s.io", "PodGroup", "podgroups", "v1alpha1"));
  public static final Kind KAI_POD_GROUP =
      known(namespaced("scheduling.run.ai", "PodGroup", "podgroups", "v2alpha2"));
  public static final Kind KAI_QUEUE =
      known(clusterScoped("scheduling.run.ai", "Queue", "queues", "v2"));
  public static final Kind KOORDINATOR_POD_GROUP =
      known(namespaced("scheduling.sigs.k8s.io", "PodGroup", "podgroups", "v1alpha1"));

  public static final Kind RESOURCE_CLAIM =
      known(namespaced("resource.k8s.io", "ResourceClaim", "resourceclaims", DRA));
  public static final Kind RESOURCE_CLAIM_TEMPLATE =
      known(namespaced("resource.k8s.io", "ResourceClaimTemplate", "resourceclaimtemplates", DRA));
  public static final Kind DEVICE_CLASS =
      known(clusterScoped("resource.k8s.io", "DeviceClass", "deviceclasses", DRA));

  public static final Kind LOCAL_QUEUE =
      known(namespaced(KUEUE, "LocalQueue", "localqueues", "v1beta2", "v1beta1"));
  public static final Kind KUEUE_WORKLOAD =
      known(namespaced(KUEUE, "Workload", "workloads", "v1beta2", "v1beta1"));
  public static final Kind CLUSTER_QUEUE =
      known(clusterScoped(KUEUE, "ClusterQueue", "clusterqueues", "v1beta2", "v1beta1"));
  public static final Kind COHORT =
      known(clusterScoped(KUEUE, "Cohort", "cohorts", "v1beta2", "v1beta1"));
  public static final Kind RESOURCE_FLAVOR =
      known(clusterScoped(KUEUE, "ResourceFlavor", "resourceflavors", "v1beta2", "v1beta1"));
  public static final Kind ADMISSION_CHECK =
      known(clusterScoped(KUEUE, "AdmissionCheck", "admissionchecks", "v1beta2", "v1beta1"));
  public static final Kind TOPOLOGY =
      known(clusterScoped(KUEUE, "Topology", "topologies", "v1beta2", "v1beta1"));
  public static final Kind WORKLOAD_PRIORITY_CLASS =
      known(
          clusterScoped(
              KUEUE, "WorkloadPriorityClass", "workloadpriorityclasses", "v1beta2", "v1beta1"));

  private Kinds() {}

  private static Kind known(Kind kind) {
    KNOWN.add(kind);
    return kind;
  }

  public static List<Kind> all() {
    return Collections.unmodifiableList(KNOWN);
  }

  /** The kind of an object or owner reference, if Podmuster knows it in that version. */
  public static Optional<Kind> of(Field object) {
    return of(object.get("apiVersion").text(), object.get("kind").text());
  }

  public static Optional<Kind> of(String apiVersion, String name) {
    String group = Kind.groupOf(apiVersion);
    String version = apiVersion.substring(apiVersion.indexOf('/') + 1);
    for (Kind kind : KNOWN) {
      if (kind.name().equals(name)
          && kind.group().equals(group)
          && kind.versions().contains(version)) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  public static Optional<Kind> ofResource(String group, String plural) {
    return KNOWN.stream()
        .filter(kind -> kind.group().equals(group) && kind.plural().equals(plural))
        .findFirst();
  }
}
