package io.podmuster.e2e.rules;

import static io.podmuster.testing.Yamls.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A random namespace with quotas and LimitRanges, and a JobSet whose pods all run together. */
final class RandomQuota {
  private static final Map<String, List<String>> AMOUNTS =
      new TreeMap<>(
          Map.of(
              "cpu", List.of("100m", "250m", "500m", "1", "1500m", "2", "4"),
              "memory", List.of("100M", "256Mi", "1G", "1Gi", "1.5Gi", "4Gi", "8Gi"),
              "ephemeral-storage", List.of("1Gi", "2Gi", "3G", "5Gi", "8Gi", "10Gi", "20Gi")));

  /** Each key with a size that an ordinary trial comes near. */
  private static final List<String> HARD =
      List.of(
          "pods: %d",
          "count/pods: %d",
          "cpu: %d",
          "requests.cpu: %d",
          "limits.cpu: %d",
          "memory: %dGi",
          "requests.memory: %dGi",
          "limits.memory: %dG",
          "ephemeral-storage: %dGi",
          "requests.ephemeral-storage: %dGi",
          "limits.ephemeral-storage: %dGi",
          "requests.example.com/gpu: %d",
          "limits.example.com/gpu: %d",
          "example.com/gpu: %d",
          "hugepages-1Gi: %dGi",
          "requests.hugepages-1Gi: %dGi",
          "a.deviceclass.resource.k8s.io/devices: %d",
          "b.deviceclass.resource.k8s.io/devices: %d",
          "count/resourceclaims.resource.k8s.io: %d",
          "persistentvolumeclaims: %d",
          "count/persistentvolumeclaims: %d",
          "requests.storage: %dGi",
          "fast.storageclass.storage.k8s.io/requests.storage: %dGi",
          "fast.storageclass.storage.k8s.io/persistentvolumeclaims: %d");

  private static final List<String> SCOPES =
      List.of(
          "scopes: [Terminating]",
          "scopes: [NotTerminating]",
          "scopes: [BestEffort]",
          "scopes: [NotBestEffort]",
          "scopes: [NotTerminating, NotBestEffort]",
          "scopes: [CrossNamespacePodAffinity]",
          "scopes: [PriorityClass]",
          onPriority("In, values: [high]"),
          onPriority("NotIn, values: [high]"),
          onPriority("Exists"),
          onPriority("DoesNotExist"));

  private static final List<String> REQUESTS =
      List.of(
          "exactly: {deviceClassName: a}",
          "exactly: {deviceClassName: a, count: 3}",
          "exactly: {deviceClassName: b, allocationMode: All}",
          "firstAvailable: [{name: p, deviceClassName: a, count: 2}, {name: q, deviceClassName: b, count: 3}, {name: r, deviceClassName: a}]");

  static final String RUNTIME_CLASS =
      object(
          "node.k8s.io/v1",
          "RuntimeClass",
          "name: with-overhead",
          "handler: vm, overhead: {podFixed: {cpu: 500m, memory: 1Gi}}");

  /**
   * @param spec the members of its pods' spec
   */
  record Role(int pods, String spec) {}

  final List<String> objects = new ArrayList<>();
  final List<Role> roles = new ArrayList<>();
  private final Random random;

  RandomQuota(Random random) {
    this.random = random;
    objects.add(
        object(
            "resource.k8s.io/v1",
            "ResourceClaimTemplate",
            "name: devices",
            "spec: {spec: {devices: {requests: [{name: one, %s}, {name: two, %s}]}}}"
                .formatted(pick(REQUESTS), REQUESTS.get(0))));
    for (int i = random.nextInt(3); i > 0; i--) {
      objects.add(quota("quota-" + i));
    }
    for (int i = pick(List.of(0, 0, 1, 1, 1, 2)); i > 0; i--) {
      objects.add(
          object(
              "v1",
              "LimitRange",
              "name: range-" + i,
              "spec: {limits: [%s]}".formatted(bounds(oneIn(4) ? "Pod" : "Container"))));
    }
    for (int i = 1 + random.nextInt(2); i > 0; i--) {
      roles.add(new Role(1 + random.nextInt(3), podSpec()));
    }
  }

  String jobSet() {
    StringJoiner jobs = new StringJoiner(", ");
    for (int i = 0; i < roles.size(); i++) {
      jobs.add(
          "{name: role%d, template: {spec: {parallelism: %d, completions: %2$d, template: {spec: {%s}}}}}"
              .formatted(i, roles.get(i).pods(), roles.get(i).spec()));
    }
    return object(
        "jobset.x-k8s.io/v1alpha2",
        "JobSet",
        "name: trial",
        "spec: {replicatedJobs: [" + jobs + "]}");
  }

  private static String onPriority(String operator) {
    return "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: "
        + operator
        + "}]}";
  }

  private String quota(String name) {
    boolean scoped = oneIn(3);
    Set<String> keys = new TreeSet<>();
    for (int i = scoped ? 1 : 1 + random.nextInt(4); i > 0; i--) {
      // Most scopes go only with the keys for pods, CPU and memory.
      keys.add(pick(scoped ? HARD.subList(0, oneIn(2) ? 2 : 8) : HARD));
    }
    String hard =
        keys.stream()
            .map(key -> key.formatted(random.nextInt(scoped ? 5 : 10)))
            .collect(Collectors.joining(", "));
    return object(
        "v1",
        "ResourceQuota",
        "name: " + name,
        "spec: {hard: {%s}, %s}".formatted(hard, scoped ? pick(SCOPES) : ""));
  }

  private String bounds(String type) {
    Map<String, StringJoiner> members = new TreeMap<>();
    AMOUNTS.forEach(
        (resource, amounts) -> {
          int[] steps = random.ints(2, 1, amounts.size() - 1).sorted().toArray();
          Map<String, String> own = new TreeMap<>();
          own.put("min", oneIn(6) ? amounts.get(random.nextInt(2)) : "");
          own.put("max", oneIn(6) ? amounts.get(amounts.size() - 1 - random.nextInt(2)) : "");
          own.put("maxLimitRequestRatio", oneIn(10) ? pick(List.of("1", "2", "2.5", "4")) : "");
          own.put(
              "defaultRequest", type.equals("Container") && oneIn(3) ? amounts.get(steps[0]) : "");
          own.put("default", type.equals("Container") && oneIn(3) ? amounts.get(steps[1]) : "");
          own.forEach(
              (member, amount) -> {
                if (!amount.isEmpty()) {
                  members
                      .computeIfAbsent(member, key -> new StringJoiner(", ", key + ": {", "}"))
                      .add(resource + ": " + amount);
                }
              });
        });
    return "{type: %s, %s}"
        .formatted(
            type,
            members.values().stream().map(Object::toString).collect(Collectors.joining(", ")));
  }

  private String podSpec() {
    List<String> members = new ArrayList<>();
    members.add(
        "containers: [%s%s]"
            .formatted(container("a", ""), oneIn(4) ? ", " + container("b", "") : ""));
    sometimes(
        4,
        "initContainers: [%s, %s]"
            .formatted(
                container("c", oneIn(2) ? "restartPolicy: Always," : ""), container("d", "")),
        members);
    sometimes(
        8,
        "resources: {%slimits: {cpu: 8, memory: 32Gi}}"
            .formatted(oneIn(2) ? "requests: {cpu: 6}, " : ""),
        members);
    sometimes(4, "activeDeadlineSeconds: 60", members);
    sometimes(3, "priorityClassName: " + pick(List.of("high", "low")), members);
    sometimes(5, "runtimeClassName: with-overhead", members);
    sometimes(3, "resourceClaims: [{name: d, resourceClaimTemplateName: devices}]", members);
    sometimes(
        6,
        "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, %s}]}}"
            .formatted(pick(List.of("", "namespaceSelector: {}"))),
        members);
    sometimes(
        3,
        "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], storageClassName: %s, resources: {requests: {storage: 3Gi}}}}}}]"
            .formatted(pick(List.of("fast", "slow"))),
        members);
    return String.join(", ", members);
  }

  private String container(String name, String more) {
    List<String> requests = new ArrayList<>();
    List<String> limits = new ArrayList<>();
    boolean bare = oneIn(6);
    AMOUNTS.forEach(
        (resource, amounts) -> {
          int[] steps = random.ints(2, 0, amounts.size()).sorted().toArray();
          if (!bare && !oneIn(4)) {
            requests.add(resource + ": " + amounts.get(steps[0]));
          }
          if (!bare && !oneIn(4)) {
            limits.add(resource + ": " + amounts.get(steps[1]));
          }
        });
    sometimes(3, "example.com/gpu: " + (1 + random.nextInt(4)), limits);
    sometimes(8, "hugepages-1Gi: 2Gi", limits);
    return "{name: %s, image: x, %s resources: {requests: {%s}, limits: {%s}}}"
        .formatted(name, more, String.join(", ", requests), String.join(", ", limits));
  }

  private void sometimes(int odds, String member, List<String> members) {
    if (oneIn(odds)) {
      members.add(member);
    }
  }

  private boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
