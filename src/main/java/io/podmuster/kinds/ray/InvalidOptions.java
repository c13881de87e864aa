package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.model.Workload;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

final class InvalidOptions extends RayRule {
  private static final String FAULT_TOLERANCE = "gcsFaultToleranceOptions";

  InvalidOptions() {
    super(
        "ray.invalid-options",
        Severity.DENY,
        "A Ray cluster's options for fault tolerance, authentication, TLS, network policy or the history server are incomplete, or are also set by hand. KubeRay accepts the object and makes no pod.");
  }

  @Override
  void check(Subject subject, ClusterSpec cluster, Faults faults) {
    Workload workload = subject.workload();
    checkFaultTolerance(workload.body(), cluster, faults);
    checkAuthentication(workload, cluster, faults);
    if (cluster.spec().get("tlsOptions", "enabled").isTrue()) {
      cluster.groups().forEach(group -> checkTls(ClusterSpec.rayContainer(group), faults));
      checkTls(cluster.autoscaler(), faults);
    }
    if (cluster.spec().get("networkPolicy").isPresent()) {
      checkNetworkPolicy(cluster.spec().get("networkPolicy"), cluster, faults);
    }
    if (cluster.spec().get("historyServerOptions").isPresent()) {
      Collector.check(cluster.spec().get("historyServerOptions", "collectorOptions"), faults);
    }
  }

  private static void checkFaultTolerance(Field object, ClusterSpec cluster, Faults faults) {
    Field options = cluster.spec().get(FAULT_TOLERANCE);
    Field annotation = object.annotation("ray.io/ft-enabled");
    for (Field user :
        List.of(
            ClusterSpec.parameter(cluster.head(), "redis-username"),
            cluster.headVariable("REDIS_USERNAME"))) {
      faults.forbid(
          user,
          "The Redis user cannot be set here",
          "Move it to gcsFaultToleranceOptions.redisUsername.");
    }
    if (options.isAbsent()) {
      if (!annotation.text().equalsIgnoreCase("true")) {
        faults.forbid(
            cluster.headVariable("RAY_REDIS_ADDRESS"),
            "The head names a Redis server while fault tolerance is off",
            "Move the address to gcsFaultToleranceOptions.redisAddress.");
      }
      return;
    }
    for (Field older :
        List.of(
            annotation,
            object.annotation("ray.io/external-storage-namespace"),
            ClusterSpec.parameter(cluster.head(), "redis-password"),
            cluster.headVariable("REDIS_PASSWORD"),
            cluster.headVariable("RAY_REDIS_ADDRESS"))) {
      faults.forbid(
          older,
          "Fault tolerance is configured both here and in gcsFaultToleranceOptions",
          "Configure it in gcsFaultToleranceOptions alone.");
    }
    if (options.get("backend").is("rocksdb")) {
      checkRocksDb(options, cluster.head(), faults);
    } else {
      faults.addIf(
          options.get("storage").isPresent(),
          options.get("storage"),
          "The backend redis takes no storage",
          "Remove storage, or set backend to rocksdb.");
    }
  }

  private static void checkRocksDb(Field options, Field head, Faults faults) {
    String backend = "the backend rocksdb";
    for (String name :
        List.of("redisAddress", "redisUsername", "redisPassword", "externalStorageNamespace")) {
      faults.forbid(options.get(name), "The backend rocksdb uses no Redis", "Remove the field.");
    }
    Field storage = options.get("storage");
    if (ClusterSpec.isSet(storage.get("claimName"))) {
      for (String name : List.of("size", "storageClassName", "accessModes")) {
        faults.forbid(
            storage.get(name),
            "The storage both names a claim and describes a new one",
            "Remove this field or claimName.");
      }
    }
    Field container = ClusterSpec.rayContainer(head);
    faults.forbidVariables(container, backend, "RAY_gcs_storage", "RAY_gcs_storage_path");
    faults.forbidMount(container, backend, RayVolumes.GCS_STORAGE, "/data/gcs");
    faults.forbid(
        head.get("template", "spec", "volumes").named(RayVolumes.GCS_STORAGE).orElse(Field.ABSENT),
        "The backend rocksdb adds a volume of this name itself",
        "Rename or remove the volume.");
  }

  private static void checkAuthentication(Workload workload, ClusterSpec cluster, Faults faults) {
    Field options = cluster.spec().get("authOptions");
    Field byKubernetes = options.get("enableK8sTokenAuth");
    boolean token = options.get("mode").is("token");
    int minor = byKubernetes.isTrue() ? 55 : 52;
    if (token && !cluster.statesRay2(minor)) {
      faults.add(
          cluster.spec().get("rayVersion"),
          "These authOptions need a rayVersion of 2.%d.0 or later".formatted(minor),
          "Set rayVersion to the release in the image, which must be that new.");
    }
    if (!byKubernetes.isTrue()) {
      return;
    }
    faults.addIf(
        !workload.is(Ray.RAY_CLUSTER),
        byKubernetes,
        "Only a RayCluster of its own can use Kubernetes' tokens",
        "Remove enableK8sTokenAuth.");
    faults.addIf(
        !token, options.get("mode"), "enableK8sTokenAuth needs the mode token", "Set it to token.");
    faults.forbid(
        options.get("secretName"),
        "A Secret cannot be named beside enableK8sTokenAuth",
        "Remove one of the two.");
  }

  private static void checkTls(Field container, Faults faults) {
    faults.forbidVariables(
        container,
        "tlsOptions",
        "RAY_USE_TLS",
        "RAY_TLS_SERVER_CERT",
        "RAY_TLS_SERVER_KEY",
        "RAY_TLS_CA_CERT");
    faults.forbidMount(container, "tlsOptions", RayVolumes.TLS, "/etc/ray/tls");
  }

  private static void checkNetworkPolicy(Field policy, ClusterSpec cluster, Faults faults) {
    List<Field> names = Lists.map(cluster.workers(), group -> group.get("groupName"));
    for (Field name : names) {
      faults.addIf(
          !Names.isDnsLabel(name.text()),
          name,
          "Under networkPolicy a group's name must be a DNS label",
          Values.DNS_LABEL);
    }
    Set<String> known = names.stream().map(Field::text).collect(Collectors.toSet());
    List<Field> ofGroups = policy.get("workerGroups").items();
    for (Field rules : ofGroups) {
      faults.addIf(
          !known.contains(rules.get("groupName").text()),
          rules.get("groupName"),
          "No worker group has this name",
          "Name one of workerGroupSpecs, or remove the entry.");
    }
    Field mode = policy.get("mode");
    if (mode.is("DenyAllEgress") || mode.is("DenyAllIngress")) {
      for (Field rules :
          Lists.concat(List.of(policy.get("head"), policy.get("worker")), ofGroups)) {
        faults.forbid(
            rules.get(mode.is("DenyAllEgress") ? "ingressRules" : "egressRules"),
            "The mode %s does not restrict this direction".formatted(mode.text()),
            "Remove the rules, or set mode to DenyAll.");
      }
    }
  }
}
