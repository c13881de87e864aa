package io.podmuster.kube;

import static io.podmuster.kube.Kind.clusterScoped;
import static io.podmuster.kube.Kind.namespaced;

import java.util.List;

/** Kubernetes' own kinds, and Kueue's. Each operator's and scheduler's are in its own package. */
public final class Kinds {
  private static final String KUEUE = "kueue.x-k8s.io";
  private static final String[] DRA = {"v1", "v1beta2", "v1beta1"};

  public static final Kind POD = namespaced("", "Pod", "pods", "v1");
  public static final Kind POD_TEMPLATE = namespaced("", "PodTemplate", "podtemplates", "v1");
  public static final Kind CONFIG_MAP = namespaced("", "ConfigMap", "configmaps", "v1");
  public static final Kind SECRET = namespaced("", "Secret", "secrets", "v1");
  public static final Kind EVENT = namespaced("", "Event", "events", "v1");
  public static final Kind LIMIT_RANGE = namespaced("", "LimitRange", "limitranges", "v1");
  public static final Kind SERVICE_ACCOUNT =
      namespaced("", "ServiceAccount", "serviceaccounts", "v1");
  public static final Kind NAMESPACE = clusterScoped("", "Namespace", "namespaces", "v1");
  public static final Kind NODE = clusterScoped("", "Node", "nodes", "v1");
  public static final Kind PERSISTENT_VOLUME_CLAIM =
      namespaced("", "PersistentVolumeClaim", "persistentvolumeclaims", "v1");
  public static final Kind PERSISTENT_VOLUME =
      clusterScoped("", "PersistentVolume", "persistentvolumes", "v1");
  public static final Kind STORAGE_CLASS =
      clusterScoped("storage.k8s.io", "StorageClass", "storageclasses", "v1");
  public static final Kind CSI_DRIVER =
      clusterScoped("storage.k8s.io", "CSIDriver", "csidrivers", "v1");
  public static final Kind RESOURCE_QUOTA = namespaced("", "ResourceQuota", "resourcequotas", "v1");
  public static final Kind LEASE = namespaced("coordination.k8s.io", "Lease", "leases", "v1");
  public static final Kind RUNTIME_CLASS =
      clusterScoped("node.k8s.io", "RuntimeClass", "runtimeclasses", "v1");
  public static final Kind PRIORITY_CLASS =
      clusterScoped("scheduling.k8s.io", "PriorityClass", "priorityclasses", "v1");
  public static final Kind MUTATING_WEBHOOKS =
      clusterScoped(
          "admissionregistration.k8s.io",
          "MutatingWebhookConfiguration",
          "mutatingwebhookconfigurations",
          "v1");
  public static final Kind VALIDATING_WEBHOOKS =
      clusterScoped(
          "admissionregistration.k8s.io",
          "ValidatingWebhookConfiguration",
          "validatingwebhookconfigurations",
          "v1");

  public static final Kind JOB = namespaced("batch", "Job", "jobs", "v1");
  public static final Kind CRON_JOB = namespaced("batch", "CronJob", "cronjobs", "v1");
  public static final Kind DEPLOYMENT = namespaced("apps", "Deployment", "deployments", "v1");
  public static final Kind REPLICA_SET = namespaced("apps", "ReplicaSet", "replicasets", "v1");
  public static final Kind DAEMON_SET = namespaced("apps", "DaemonSet", "daemonsets", "v1");
  public static final Kind REPLICATION_CONTROLLER =
      namespaced("", "ReplicationController", "replicationcontrollers", "v1");
  public static final Kind STATEFUL_SET = namespaced("apps", "StatefulSet", "statefulsets", "v1");

  public static final Kind RESOURCE_CLAIM =
      namespaced("resource.k8s.io", "ResourceClaim", "resourceclaims", DRA);
  public static final Kind RESOURCE_CLAIM_TEMPLATE =
      namespaced("resource.k8s.io", "ResourceClaimTemplate", "resourceclaimtemplates", DRA);
  public static final Kind RESOURCE_SLICE =
      clusterScoped("resource.k8s.io", "ResourceSlice", "resourceslices", DRA);
  public static final Kind DEVICE_CLASS =
      clusterScoped("resource.k8s.io", "DeviceClass", "deviceclasses", DRA);

  public static final Kind LOCAL_QUEUE =
      namespaced(KUEUE, "LocalQueue", "localqueues", "v1beta2", "v1beta1");
  public static final Kind KUEUE_WORKLOAD =
      namespaced(KUEUE, "Workload", "workloads", "v1beta2", "v1beta1");
  public static final Kind CLUSTER_QUEUE =
      clusterScoped(KUEUE, "ClusterQueue", "clusterqueues", "v1beta2", "v1beta1");
  public static final Kind COHORT = clusterScoped(KUEUE, "Cohort", "cohorts", "v1beta2", "v1beta1");
  public static final Kind RESOURCE_FLAVOR =
      clusterScoped(KUEUE, "ResourceFlavor", "resourceflavors", "v1beta2", "v1beta1");
  public static final Kind ADMISSION_CHECK =
      clusterScoped(KUEUE, "AdmissionCheck", "admissionchecks", "v1beta2", "v1beta1");
  public static final Kind TOPOLOGY =
      clusterScoped(KUEUE, "Topology", "topologies", "v1beta2", "v1beta1");
  public static final Kind WORKLOAD_PRIORITY_CLASS =
      clusterScoped(
          KUEUE, "WorkloadPriorityClass", "workloadpriorityclasses", "v1beta2", "v1beta1");

  public static final List<Kind> OWN =
      List.of(
          POD,
          POD_TEMPLATE,
          CONFIG_MAP,
          SECRET,
          EVENT,
          LIMIT_RANGE,
          SERVICE_ACCOUNT,
          NAMESPACE,
          NODE,
          PERSISTENT_VOLUME_CLAIM,
          PERSISTENT_VOLUME,
          STORAGE_CLASS,
          CSI_DRIVER,
          RESOURCE_QUOTA,
          LEASE,
          RUNTIME_CLASS,
          PRIORITY_CLASS,
          MUTATING_WEBHOOKS,
          VALIDATING_WEBHOOKS,
          JOB,
          CRON_JOB,
          DEPLOYMENT,
          REPLICA_SET,
          DAEMON_SET,
          REPLICATION_CONTROLLER,
          STATEFUL_SET);

  public static final List<Kind> OF_DEVICES_AND_QUEUES =
      List.of(
          RESOURCE_CLAIM,
          RESOURCE_CLAIM_TEMPLATE,
          DEVICE_CLASS,
          RESOURCE_SLICE,
          LOCAL_QUEUE,
          KUEUE_WORKLOAD,
          CLUSTER_QUEUE,
          COHORT,
          RESOURCE_FLAVOR,
          ADMISSION_CHECK,
          TOPOLOGY,
          WORKLOAD_PRIORITY_CLASS);

  private Kinds() {}
}
