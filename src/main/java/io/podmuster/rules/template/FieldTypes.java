package io.podmuster.rules.template;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Quantity;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The JSON types of the fields that Podmuster reads. Any other field may hold anything. */
final class FieldTypes {
  /**
   * A name, then its members. [T] is a list and {T} a map of T, and a dotted name leads through
   * objects. A type stands above its uses.
   */
  private static final String TYPES =
      """
      Meta name:string generateName:string namespace:string labels:{string} annotations:{string}
      Named name:string
      Any metadata:Meta spec:object
      Resources requests:{quantity} limits:{quantity}
      Use name:string request:string
      Resources claims:[Use]
      Claim name:string resourceClaimName:string resourceClaimTemplateName:string
      Env name:string value:string valueFrom:object
      Port name:string containerPort:int32 hostPort:int32 protocol:string
      Mount name:string mountPath:string subPath:string readOnly:bool
      Probe successThreshold:int32
      Container name:string image:string imagePullPolicy:string restartPolicy:string
      Container command:[string] args:[string] env:[Env] ports:[Port] resources:Resources
      Container volumeMounts:[Mount] volumeDevices:[Named]
      Container livenessProbe:Probe readinessProbe:Probe startupProbe:Probe
      Toleration key:string operator:string value:string effect:string tolerationSeconds:int64
      Spread maxSkew:int32 topologyKey:string
      PodSpec containers:[Container] initContainers:[Container] volumes:[Named] resources:Resources
      PodSpec resourceClaims:[Claim] schedulingGates:[Named] schedulingGroup.podGroupName:string
      PodSpec nodeSelector:{string} tolerations:[Toleration] affinity:object overhead:{quantity}
      PodSpec topologySpreadConstraints:[Spread] schedulerName:string priorityClassName:string
      PodSpec serviceAccountName:string runtimeClassName:string restartPolicy:string
      PodSpec dnsPolicy:string hostname:string subdomain:string activeDeadlineSeconds:int64
      Pod metadata:Meta spec:PodSpec
      JobSpec template:Pod parallelism:int32 completions:int32 completionMode:string suspend:bool
      JobSpec backoffLimit:int32 backoffLimitPerIndex:int32 ttlSecondsAfterFinished:int32
      Job metadata:Meta spec:JobSpec
      CronJob metadata:Meta spec.jobTemplate:Job spec.suspend:bool
      Rolling maxSurge:intOrString maxUnavailable:intOrString partition:int32
      Deployment metadata:Meta spec.template:Pod spec.replicas:int32
      Deployment spec.selector.matchLabels:{string} spec.strategy.rollingUpdate:Rolling
      StatefulSet metadata:Meta spec.template:Pod spec.replicas:int32 spec.volumeClaimTemplates:[Any]
      StatefulSet spec.selector.matchLabels:{string} spec.podManagementPolicy:string
      Group leaderTemplate:Pod workerTemplate:Pod size:int32 restartPolicy:string
      Group subGroupPolicy.subGroupSize:int32 subGroupPolicy.subGroupPolicyType:string
      Group volumeClaimTemplates:[Any] maxGroupRestarts:int32
      Group restartBackoff.baseSeconds:int32 restartBackoff.capSeconds:int32
      LwsSpec leaderWorkerTemplate:Group replicas:int32 startupPolicy:string groupIdentity:string
      LwsSpec rolloutStrategy.type:string rolloutStrategy.rollingUpdateConfiguration:Rolling
      LwsSpec networkConfig.subdomainPolicy:string groupReplacementPolicy:string scheduling:object
      LeaderWorkerSet metadata:Meta spec:LwsSpec
      Role name:string metadata:Meta spec:LwsSpec
      DisaggregatedSet metadata:Meta spec.roles:[Role] spec.slices:int32
      ReplicatedJob name:string replicas:int32 template:Job dependsOn:[Named]
      JobSet metadata:Meta spec.replicatedJobs:[ReplicatedJob] spec.suspend:bool
      JobSet spec.network.subdomain:string spec.startupPolicy.startupPolicyOrder:string
      MlPolicy numNodes:int32 mpi.numProcPerNode:int32 mpi.runLauncherAsNode:bool
      MlPolicy flux.numProcPerNode:int32
      RuntimeSpec template:JobSet mlPolicy:MlPolicy podGroupPolicy:object
      TrainingRuntime metadata:Meta spec:RuntimeSpec
      ClusterTrainingRuntime metadata:Meta spec:RuntimeSpec
      Trainer image:string command:[string] args:[string] env:[Env] numNodes:int32
      Trainer numProcPerNode:intOrString resourcesPerNode:Resources resourceClaimsPerNode:[Claim]
      Patch manager:string trainingRuntimeSpec.template:JobSet
      TrainJob metadata:Meta spec.trainer:Trainer spec.runtimePatches:[Patch] spec.suspend:bool
      TrainJob spec.runtimeRef.name:string spec.runtimeRef.kind:string spec.runtimeRef.apiGroup:string
      RayGroup groupName:string template:Pod replicas:int32 minReplicas:int32 maxReplicas:int32
      RayGroup numOfHosts:int32 suspend:bool rayStartParams:{string}
      RaySpec headGroupSpec:RayGroup workerGroupSpecs:[RayGroup] suspend:bool
      RayCluster metadata:Meta spec:RaySpec
      RayJob metadata:Meta spec.rayClusterSpec:RaySpec spec.submitterPodTemplate:Pod spec.suspend:bool
      RayService metadata:Meta spec.rayClusterConfig:RaySpec
      Replica replicas:int32 template:Pod
      Run suspend:bool schedulingPolicy.minAvailable:int32 schedulingPolicy.queue:string
      MPIJob metadata:Meta spec.runPolicy:Run spec.launcherCreationPolicy:string
      MPIJob spec.mpiReplicaSpecs.Launcher:Replica spec.mpiReplicaSpecs.Worker:Replica
      PyTorchJob metadata:Meta spec.runPolicy:Run
      PyTorchJob spec.pytorchReplicaSpecs.Master:Replica spec.pytorchReplicaSpecs.Worker:Replica
      PodGroup metadata:Meta spec.minMember:int32 spec.minResources:{quantity} spec.queue:string
      PodGroup spec.schedulingPolicy.gang.minCount:int32
      MiniCluster metadata:Meta spec.size:int32 spec.minSize:int32 spec.maxSize:int32 spec.tasks:int32
      MiniCluster spec.containers:[object] spec.jobLabels:{string} spec.pod.labels:{string}
      MiniCluster spec.pod.annotations:{string}
      Member name:string size:int32 minicluster:MiniCluster
      Ensemble metadata:Meta spec.members:[Member]
      """;

  private static final Map<String, Type> BY_NAME = parse();

  enum Form {
    STRING("a string"),
    BOOL("true or false"),
    INT32("a whole number that fits 32 bits"),
    INT64("a whole number"),
    INT_OR_STRING("a whole number that fits 32 bits, or a string"),
    QUANTITY("a quantity such as 2, 500m or 4Gi"),
    LIST("a list"),
    MAP("an object"),
    OBJECT("an object");

    private final String expected;

    Form(String expected) {
      this.expected = expected;
    }

    String expected() {
      return expected;
    }

    boolean accepts(Field field) {
      JsonNode node = field.node();
      return switch (this) {
        case STRING -> node.isTextual();
        case BOOL -> node.isBoolean();
        case INT32 -> field.number().isPresent() && node.canConvertToInt();
        case INT64 -> field.number().isPresent() && node.canConvertToLong();
        case INT_OR_STRING -> node.isTextual() || INT32.accepts(field);
        case QUANTITY -> node.isNumber() || Quantity.of(field).isPresent();
        case LIST -> node.isArray();
        case MAP, OBJECT -> node.isObject();
      };
    }
  }

  /** A list or a map has one member, under an empty name: the type of its elements. */
  record Type(Form form, Map<String, Type> members) {
    static Type object() {
      return new Type(Form.OBJECT, new HashMap<>());
    }

    Type element() {
      return Objects.requireNonNull(members.get(""));
    }
  }

  private FieldTypes() {}

  static Type of(Kind kind) {
    return Objects.requireNonNull(BY_NAME.getOrDefault(kind.name(), BY_NAME.get("Any")));
  }

  private static Map<String, Type> parse() {
    Map<String, Type> types = new HashMap<>();
    Map.of(
            "string", Form.STRING,
            "bool", Form.BOOL,
            "int32", Form.INT32,
            "int64", Form.INT64,
            "intOrString", Form.INT_OR_STRING,
            "quantity", Form.QUANTITY,
            "object", Form.OBJECT)
        .forEach((name, form) -> types.put(name, new Type(form, Map.of())));
    for (String line : TYPES.lines().toList()) {
      String[] words = line.split(" ", -1);
      Type type = types.computeIfAbsent(words[0], unused -> Type.object());
      for (int i = 1; i < words.length; i++) {
        String[] member = words[i].split(":", 2);
        add(type, member[0], resolve(member[1], types));
      }
    }
    return types;
  }

  /** Names are interned, as parsed ones are, so that a lookup need not compare their letters. */
  private static void add(Type parent, String path, Type type) {
    int dot = path.indexOf('.');
    if (dot < 0) {
      parent.members().put(path.intern(), type);
    } else {
      Type inner =
          parent
              .members()
              .computeIfAbsent(path.substring(0, dot).intern(), unused -> Type.object());
      add(inner, path.substring(dot + 1), type);
    }
  }

  private static Type resolve(String name, Map<String, Type> types) {
    if (name.startsWith("[") || name.startsWith("{")) {
      Type element = resolve(name.substring(1, name.length() - 1), types);
      return new Type(name.startsWith("[") ? Form.LIST : Form.MAP, Map.of("", element));
    }
    return Objects.requireNonNull(types.get(name), name);
  }
}
