package io.podmuster.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Quantity;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The JSON types of the fields that Podmuster reads in one kind. Any other field may hold anything.
 */
public final class FieldTypes {
  /** The types that every kind may use. */
  private static final String SHARED =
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
      Rolling maxSurge:intOrString maxUnavailable:intOrString partition:int32
      PodGroup metadata:Meta spec.minMember:int32 spec.minResources:{quantity} spec.queue:string
      PodGroup spec.schedulingPolicy.gang.minCount:int32
      """;

  /** An object of which only the metadata is known. */
  public static final FieldTypes ANY =
      new FieldTypes(scalars(), "string").describing("Any", SHARED);

  public static final FieldTypes POD_GROUP = ANY.describing("PodGroup", "");

  public enum Form {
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

    public String expected() {
      return expected;
    }

    public boolean accepts(Field field) {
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
  public record Type(Form form, Map<String, Type> members) {
    static Type object() {
      return new Type(Form.OBJECT, new HashMap<>());
    }

    public Type element() {
      return Objects.requireNonNull(members.get(""));
    }
  }

  private final Map<String, Type> byName;
  private final Type root;

  private FieldTypes(Map<String, Type> byName, String root) {
    this.byName = byName;
    this.root = resolve(root, byName);
  }

  public Type root() {
    return root;
  }

  private static Map<String, Type> scalars() {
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
    return types;
  }

  /**
   * The type of this name, among the types known here and some new ones.
   *
   * @param lines each a new type's name, then members such as {@code spec.size:int32}. [T] is a
   *     list and {T} a map of T. A type stands above its uses
   */
  public FieldTypes describing(String name, String lines) {
    Map<String, Type> types = new HashMap<>(byName);
    for (String line : lines.lines().toList()) {
      String[] words = line.split(" ", -1);
      Type type = types.computeIfAbsent(words[0], unused -> Type.object());
      for (int i = 1; i < words.length; i++) {
        String[] member = words[i].split(":", 2);
        add(type, member[0], resolve(member[1], types));
      }
    }
    return new FieldTypes(types, name);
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
