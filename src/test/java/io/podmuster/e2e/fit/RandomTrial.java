package io.podmuster.e2e.fit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.kube.Keys;
import io.podmuster.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A few nodes with their devices, and a gang for them, all drawn at random. Names and a label keep
 * each trial to itself.
 */
final class RandomTrial {
  static final String LABEL = "example.com/trial";

  private static final String ZONE = "example.com/zone";
  private static final String HOST = "kubernetes.io/hostname";
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

  private record Role(String name, int pods, ObjectNode template) {}

  private final String name;
  private final Random random;
  private final boolean withDevices;
  private final List<JsonNode> cluster = new ArrayList<>();
  private final List<Role> roles = new ArrayList<>();

  RandomTrial(String name, long seed) {
    this.name = name;
    this.random = new Random(seed);
    this.withDevices = chance(30);
    IntStream.range(0, 2 + random.nextInt(6)).forEach(this::addNode);
    if (withDevices) {
      add(
          "{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: $N}, spec: {selectors: [{cel: {expression: 'device.driver == \"$N.example.com\"'}}]}}");
      if (chance(15)) {
        addSlice("fabric", "allNodes: true", 1 + random.nextInt(4));
      }
    }
    IntStream.range(0, pick(1, 1, 2, 2, 3)).forEach(this::addRole);
  }

  String name() {
    return name;
  }

  /** The nodes, slices, class and claims. */
  List<JsonNode> cluster() {
    return cluster;
  }

  JsonNode jobSet() {
    ObjectNode set =
        tree("{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: $N}}");
    for (Role role : roles) {
      ObjectNode template = role.template().deepCopy();
      template.withObject("/metadata/labels").put(Keys.GANG, "workload");
      set.withArray("/spec/replicatedJobs")
          .addObject()
          .put("name", role.name())
          .withObject("/template/spec")
          .put("parallelism", role.pods())
          .put("completions", role.pods())
          .set("template", template);
    }
    return set;
  }

  /** The same pods, bare and without a gang, for a scheduler that takes them one by one. */
  List<JsonNode> pods() {
    List<JsonNode> pods = new ArrayList<>();
    for (Role role : roles) {
      for (int i = 0; i < role.pods(); i++) {
        ObjectNode pod = role.template().deepCopy().put("apiVersion", "v1").put("kind", "Pod");
        pod.withObject("/metadata").put("name", name + "-" + role.name() + "-" + i);
        pods.add(pod);
      }
    }
    return pods;
  }

  private void addNode(int number) {
    String node = name + "-" + number;
    ObjectNode object =
        add(
            """
        {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {%s: %s, example.com/type: %s, example.com/generation: '%d'}},
         status: {capacity: {cpu: %s, memory: %s, pods: %d, nvidia.com/gpu: %d}}}
        """
                .formatted(
                    node,
                    HOST,
                    node,
                    pick("large", "large", "small"),
                    1 + random.nextInt(3),
                    pick("8", "15500m", "32"),
                    pick("32Gi", "64G", "256Gi"),
                    pick(2, 110, 110, 110, 110),
                    pick(0, 4, 8, 8, 8)));
    if (chance(90)) {
      object.withObject("/metadata/labels").put(ZONE, name + pick("a", "b", "c"));
    }
    if (chance(20)) {
      object
          .withArray("/spec/taints")
          .add(
              tree(
                  "{key: example.com/reserved, value: %s, effect: %s}"
                      .formatted(
                          pick("a", "b"), pick("NoSchedule", "NoExecute", "PreferNoSchedule"))));
    }
    if (withDevices && chance(85)) {
      addSlice(node, "nodeName: " + node, pick(2, 4, 4, 8));
    }
  }

  private void addSlice(String pool, String reach, int devices) {
    ObjectNode slice =
        add(
            "{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: $N-%s}, spec: {driver: $N.example.com, %s, pool: {name: %s, generation: 1, resourceSliceCount: 1}}}"
                .formatted(pool, reach, pool));
    String model = pick("a100", "h100", "h100");
    for (int i = 0; i < devices; i++) {
      ObjectNode device =
          tree(
              "{name: d%d, attributes: {model: {string: %s}, index: {int: %d}, driverVersion: {version: %s}}, capacity: {memory: {value: %s}}}"
                  .formatted(
                      i,
                      model,
                      i,
                      pick("1.9.0", "1.10.0", "2.0.0-rc1"),
                      model.equals("a100") ? "40Gi" : "81920Mi"));
      if (chance(60)) {
        device
            .withObject("/attributes")
            .set("example.org/linked", tree("{bool: %s}".formatted(chance(80))));
      }
      slice.withArray("/spec/devices").add(device);
    }
  }

  private void addRole(int number) {
    String role = "r" + number;
    ObjectNode template =
        tree(
            """
        {metadata: {labels: {%s: $N, role: %s}}, spec: {restartPolicy: Never, nodeSelector: {%s: $N},
         containers: [{name: main, image: app, resources: {requests: {cpu: %s, memory: %s}, limits: {nvidia.com/gpu: %d}}}]}}
        """
                .formatted(
                    LABEL,
                    role,
                    LABEL,
                    pick("100m", "1", "1", "4", "8"),
                    pick("1Gi", "1Gi", "8Gi", "32Gi"),
                    withDevices ? 0 : pick(0, 1, 2, 3, 4, 5, 8)));
    ObjectNode spec = template.withObject("/spec");
    selectNodes(spec);
    if (chance(15)) {
      spec.withArray("/initContainers")
          .add(
              tree(
                  "{name: init, image: app, resources: {requests: {cpu: %d}}%s}"
                      .formatted(pick(2, 12), pick("", ", restartPolicy: Always"))));
    }
    if (chance(12)) {
      boolean hostNetwork = chance(50);
      spec.put("hostNetwork", hostNetwork)
          .withArray("/containers/0/ports")
          .add(
              tree(
                  "{containerPort: %d%s, protocol: %s}"
                      .formatted(
                          pick(80, 81),
                          hostNetwork ? "" : ", hostPort: 80",
                          pick("TCP", "TCP", "UDP"))));
    }
    relatePods(
        spec, pick("{%s: $N}".formatted(LABEL), "{%s: $N, role: %s}".formatted(LABEL, role)));
    if (withDevices && chance(80)) {
      claim(spec, role);
    }
    roles.add(new Role(role, 1 + random.nextInt(5), template));
  }

  private void selectNodes(ObjectNode spec) {
    if (chance(15)) {
      spec.withObject("/nodeSelector").put("example.com/type", pick("large", "small"));
    }
    for (int terms = pick(0, 0, 0, 0, 1, 2); terms > 0; terms--) {
      spec.withArray("/affinity/nodeAffinity/" + REQUIRED + "/nodeSelectorTerms")
          .add(
              tree(
                  pick(
                      "matchExpressions: [{key: example.com/generation, operator: %s, values: ['2']}]"
                          .formatted(pick("Gt", "Lt", "In", "NotIn")),
                      "matchExpressions: [{key: %s, operator: %s, values: [$Na]}]"
                          .formatted(ZONE, pick("In", "NotIn")),
                      "matchExpressions: [{key: %s, operator: %s}]"
                          .formatted(ZONE, pick("Exists", "Exists", "DoesNotExist")),
                      "matchFields: [{key: metadata.name, operator: %s, values: [$N-0]}]"
                          .formatted(pick("In", "NotIn")))));
    }
    if (chance(40)) {
      spec.withArray("/tolerations")
          .add(
              tree(
                  pick(
                      "{operator: Exists}",
                      "{key: example.com/reserved, value: a}",
                      "{key: example.com/reserved, operator: Exists, effect: NoSchedule}")));
    }
  }

  private void relatePods(ObjectNode spec, String labels) {
    String term = "labelSelector: {matchLabels: %s}, topologyKey: ".formatted(labels);
    if (chance(15)) {
      spec.withArray("/affinity/podAntiAffinity/" + REQUIRED)
          .add(tree("{" + term + pick(HOST, HOST, ZONE) + "}"));
    }
    if (chance(10)) {
      spec.withArray("/affinity/podAffinity/" + REQUIRED)
          .add(tree("{" + term + pick(HOST, ZONE, ZONE) + "}"));
    }
    if (chance(8)) {
      spec.withArray("/topologySpreadConstraints")
          .add(
              tree(
                  "{%s%s, whenUnsatisfiable: DoNotSchedule, maxSkew: %d, minDomains: %d}"
                      .formatted(term, ZONE, pick(1, 2), pick(1, 3, 4))));
    }
  }

  private void claim(ObjectNode spec, String role) {
    String request =
        chance(15)
            ? "firstAvailable: [{name: a, %s}, {name: b, %s}]"
                .formatted(deviceRequest(), deviceRequest())
            : "exactly: {%s}".formatted(deviceRequest());
    String devices = "{devices: {requests: [{name: gpu, %s}]}}".formatted(request);
    boolean shared = chance(15);
    add(
        "{apiVersion: resource.k8s.io/v1, kind: %s, metadata: {name: $N-%s}, spec: %s}"
            .formatted(
                shared ? "ResourceClaim" : "ResourceClaimTemplate",
                role,
                shared ? devices : "{spec: " + devices + "}"));
    spec.withArray("/resourceClaims")
        .add(
            tree(
                "{name: gpu, %s: $N-%s}"
                    .formatted(shared ? "resourceClaimName" : "resourceClaimTemplateName", role)));
  }

  private String deviceRequest() {
    String selector =
        pick(
            "true",
            "true",
            "true",
            "$A.model == \"h100\"",
            "$A.model.startsWith(\"a\") || $A.index < 1",
            "$A.model.upperAscii() in [\"H100\", \"B200\"]",
            "cel.bind(a, $A, a.index >= 2 && a.model.matches(\"^[ah]100$\"))",
            "$C.memory.compareTo(quantity(\"80Gi\")) >= 0",
            "$C.memory == quantity(\"80Gi\")",
            "$C.memory.sub(quantity(\"1Gi\")).isLessThan(quantity(\"40Gi\"))",
            "$A.driverVersion.isGreaterThan(semver(\"1.9.5\"))",
            "$A.driverVersion.isLessThan(semver(\"2.0.0\")) && $A.driverVersion.minor() != 9",
            "has(device.attributes[\"example.org\"].linked) && device.attributes[\"example.org\"].linked",
            "device.attributes[\"example.org\"].?linked.orValue(false)",
            "\"example.org\" in device.attributes",
            "!(\"linked\" in device.attributes[\"example.org\"])",
            "[0, 1].exists(i, i == $A.index)");
    return "deviceClassName: $N, %s, selectors: [{cel: {expression: '%s'}}]"
        .formatted(
            chance(10) ? "allocationMode: All" : "count: " + pick(1, 1, 2, 3),
            selector
                .replace("$A", "device.attributes[\"$N.example.com\"]")
                .replace("$C", "device.capacity[\"$N.example.com\"]"));
  }

  private ObjectNode add(String yaml) {
    ObjectNode object = tree(yaml);
    object.withObject("/metadata/labels").put(LABEL, name);
    cluster.add(object);
    return object;
  }

  private ObjectNode tree(String yaml) {
    return Fixtures.tree(yaml.replace("$N", name));
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
