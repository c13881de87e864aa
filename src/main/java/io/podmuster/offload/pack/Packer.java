package io.podmuster.offload.pack;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.InterLinkKeys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.GroupNames;
import io.podmuster.model.Registry;
import io.podmuster.offload.plan.JobEnding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Builds the body of the group call: each pod with everything that it needs from the cluster. The
 * result holds Secrets, so it goes to the site and nowhere else.
 */
public final class Packer {
  /** Room for the 32 MiB of {@link ReferencedData} in base64, and the pods around them. */
  private static final int MOST_BYTES = 48 << 20;

  private static final int LARGE_FILE_BYTES = 4096;

  private final ReferencedData referenced;
  private final Duration tokenLifetime;
  private final LongConsumer memory;
  private final ChunkedDocument body = new ChunkedDocument(this::grow);

  /**
   * @param tokenLifetime of service account tokens; if zero, volumes that hold one are left behind
   * @param memory is told of the bytes that packing takes, and may throw to stop it
   */
  public Packer(PodSources sources, Duration tokenLifetime, LongConsumer memory) {
    this.referenced = new ReferencedData(sources, memory);
    this.tokenLifetime = tokenLifetime;
    this.memory = memory;
  }

  /**
   * A packer makes one body.
   *
   * @param pods in rank order; only one is held at a time
   * @throws CannotPackException if something that a pod requires is missing, or past a limit
   */
  public ChunkedDocument pack(String groupUid, Iterator<Field> pods, Registry registry) {
    try {
      JsonGenerator out = Json.mapper().createGenerator(body);
      out.writeStartObject();
      out.writeStringField("groupUID", groupUid);
      out.writeArrayFieldStart("pods");
      for (int rank = 0; pods.hasNext(); rank++) {
        Field pod = pods.next();
        ObjectNode member = member(pod);
        if (rank == 0 && JobEnding.of(pod, registry) == JobEnding.EVERY_RANK) {
          member
              .withObject("/pod/metadata/annotations")
              .put(InterLinkKeys.GANG_END, InterLinkKeys.EVERY_RANK);
        }
        // Not through the mapper, which would wrap what grow throws.
        member.serialize(out, Json.mapper().getSerializerProviderInstance());
      }
      out.writeEndArray();
      out.writeEndObject();
      out.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return body;
  }

  private void grow(long bytes) {
    if (body.size() + bytes > MOST_BYTES) {
      throw CannotPackException.tooLarge(
          "its pods and their data exceed %d MiB as JSON".formatted(MOST_BYTES >> 20));
    }
    memory.accept(bytes);
  }

  /** A pod as the other routes want it, without any value from a ConfigMap or Secret. */
  public static ObjectNode reference(Field pod) {
    ObjectNode copy = pod.node().deepCopy();
    copy.put("apiVersion", "v1").put("kind", "Pod");
    ObjectNode metadata = copy.withObjectProperty("metadata");
    metadata.remove("managedFields");
    // One plugin revision refuses a group whose Kueue name is not the groupUID.
    metadata.withObjectProperty("labels").remove(KueueKeys.POD_GROUP_NAME);
    // interLink answers from its cache unless the pod is said to be pending or running.
    copy.putObject("status")
        .put("phase", pod.get("status", "phase").is("Running") ? "Running" : "Pending");
    return copy;
  }

  private ObjectNode member(Field original) {
    ObjectNode pod = reference(original);
    // The downward API shows the pod's own labels, and the limits that the site will see.
    Field self =
        Field.of(
            Json.object()
                .<ObjectNode>set("metadata", original.get("metadata").node())
                .set("spec", pod.get("spec")));
    ObjectNode member = Json.object().set("pod", pod);
    List.of("configmaps", "secrets", "projectedvolumesmaps").forEach(member::putArray);
    // interLink would post the pod and its Secrets to this address.
    member.put("jobscriptURL", "");
    List<Field> containers = Pods.containers(self);
    containers.forEach(Packer::fillLimits);
    leaveBehindVolumes(self);
    referenced.expect(self);
    ContainerEnvironment environment = new ContainerEnvironment(self, referenced, memory);
    containers.forEach(container -> environment.resolve((ObjectNode) container.node()));
    self.get("spec", "volumes").items().forEach(volume -> packVolume(self, volume, member));
    return member;
  }

  /** A plugin sizes the job from limits. */
  private static void fillLimits(Field container) {
    container
        .get("resources", "requests")
        .entries()
        .forEach(
            (name, amount) ->
                ((ObjectNode) container.get("resources").node())
                    .withObjectProperty("limits")
                    .putIfAbsent(name, amount.node()));
  }

  /** Drops the volumes that no container mounts, and those with a token unless tokens may leave. */
  private void leaveBehindVolumes(Field pod) {
    Set<String> kept = new HashSet<>();
    List<Field> mountLists =
        Pods.containers(pod).stream().map(container -> container.get("volumeMounts")).toList();
    mountLists.forEach(
        mounts -> mounts.items().forEach(mount -> kept.add(mount.get("name").text())));
    for (Field volume : pod.get("spec", "volumes").items()) {
      if (tokenLifetime.isZero()
          && volume.get("projected", "sources").items().stream()
              .anyMatch(source -> source.get("serviceAccountToken").isPresent())) {
        kept.remove(volume.get("name").text());
      }
    }
    mountLists.forEach(mounts -> retain(mounts, kept));
    retain(pod.get("spec", "volumes"), kept);
  }

  private static void retain(Field list, Set<String> names) {
    if (list.node() instanceof ArrayNode items) {
      items.removeIf(item -> !names.contains(item.path("name").asText()));
    }
  }

  private void packVolume(Field pod, Field volume, ObjectNode member) {
    ObjectNode outgoing = (ObjectNode) volume.node();
    if (outgoing.remove("downwardAPI") instanceof ObjectNode downward) {
      // interLink drops a downwardAPI volume, but passes on a projected one.
      ObjectNode projected = outgoing.putObject("projected");
      if (downward.has("defaultMode")) {
        projected.set("defaultMode", downward.remove("defaultMode"));
      }
      projected.putArray("sources").addObject().set("downwardAPI", downward);
    }
    if (volume.get("configMap").isPresent()) {
      packObject(
          pod,
          Kinds.CONFIG_MAP,
          volume,
          "configMap",
          "name",
          member.withArrayProperty("configmaps"));
    } else if (volume.get("secret").isPresent()) {
      packObject(
          pod, Kinds.SECRET, volume, "secret", "secretName", member.withArrayProperty("secrets"));
    } else if (volume.get("projected").isPresent()) {
      Map<String, byte[]> files = new TreeMap<>();
      volume.get("projected", "sources").items().forEach(source -> project(pod, source, files));
      member
          .withArrayProperty("projectedvolumesmaps")
          .add(object(Kinds.CONFIG_MAP, volume.get("name").text(), pod, files));
    }
  }

  /**
   * A plugin ignores {@code items}, so a volume that has them gets an object made of just those.
   */
  private void packObject(
      Field pod, Kind kind, Field volume, String type, String nameKey, ArrayNode objects) {
    Field source = volume.get(type);
    String name = source.get(nameKey).text();

    String sentName =
        source.get("items").items().isEmpty()
            ? name
            : GroupNames.derive(
                List.of(name, volume.get("name").text()), List.of(name, volume.get("name").text()));
    if (objects
        .valueStream()
        .anyMatch(object -> object.path("metadata").path("name").asText().equals(sentName))) {
      referenced.require(kind, name, source);
    } else {
      objects.add(object(kind, sentName, pod, referenced.files(kind, name, source)));
    }
    ((ObjectNode) source.node()).put(nameKey, sentName).remove("items");
  }

  private void project(Field pod, Field source, Map<String, byte[]> files) {
    Map.of("configMap", Kinds.CONFIG_MAP, "secret", Kinds.SECRET)
        .forEach(
            (type, kind) -> {
              if (source.get(type).isPresent()) {
                files.putAll(
                    referenced.files(kind, source.get(type, "name").text(), source.get(type)));
              }
            });
    for (Field item : source.get("downwardAPI", "items").items()) {
      files.put(item.get("path").text(), referenced.made(DownwardApi.value(pod, item, "")));
    }
    Field token = source.get("serviceAccountToken");
    if (token.isPresent()) {
      files.put(
          token.get("path").text(),
          referenced.token(pod, token.get("audience").text(), tokenLifetime));
    }
  }

  /** Only the data travels: an object's annotations may repeat keys that the pod does not mount. */
  private ObjectNode object(Kind kind, String name, Field pod, Map<String, byte[]> files) {
    ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", kind.name());
    object.putObject("metadata").put("name", name).put("namespace", Meta.namespace(pod));
    ObjectNode data = object.putObject("data");
    files.forEach(
        (path, content) -> {
          if (kind.equals(Kinds.SECRET)) {
            data.set(path, file(content, BinaryNode::valueOf));
          } else if (Arrays.equals(
              new String(content, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8),
              content)) {
            data.set(
                path,
                file(content, text -> TextNode.valueOf(new String(text, StandardCharsets.UTF_8))));
          } else {
            object.withObjectProperty("binaryData").set(path, file(content, BinaryNode::valueOf));
          }
        });
    return object;
  }

  private JsonNode file(byte[] content, Function<byte[], JsonNode> encoding) {
    return content.length < LARGE_FILE_BYTES
        ? encoding.apply(content)
        : new POJONode(new SharedFile(() -> encoding.apply(content)));
  }

  /** Enters the body by reference, so its bytes are held once for all members that mount it. */
  private final class SharedFile extends JsonSerializable.Base {
    private final Supplier<JsonNode> value;

    SharedFile(Supplier<JsonNode> value) {
      this.value = value;
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
      // The generator writes the colon, and takes the value as written.
      out.writeRawValue("");
      out.flush();
      body.append(value);
    }

    @Override
    public void serializeWithType(
        JsonGenerator out, SerializerProvider provider, TypeSerializer type) throws IOException {
      serialize(out, provider);
    }
  }
}
