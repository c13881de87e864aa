package io.podmuster.cluster;

import static io.podmuster.cluster.Transport.JSON;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Shape;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.kubeconfig.Kubeconfig;
import io.podmuster.settings.ServerSettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The API server, spoken to in JSON trees. Every call blocks, is repeated only as {@link Pacing}
 * says, and throws {@link ApiException} on failure; a kind that is not served counts as 404. The
 * namespace is ignored for a cluster-scoped kind.
 */
public final class Cluster implements AutoCloseable {

  /** What kubectl asks for. */
  static final int PAGE = 500;

  private static final Duration PAGE_IDLE_LIMIT = Duration.ofSeconds(30);

  /** More than a report can show, and little for a server that runs for months. */
  private static final int MOST_SKIPPED = 1000;

  private final Map<String, String> skipped = new ConcurrentHashMap<>();
  private final Transport transport;
  private final Discovery discovery;

  private Cluster(Transport transport) {
    this.transport = transport;
    this.discovery = new Discovery(transport);
  }

  /**
   * Uses the given kubeconfig, else KUBECONFIG, ~/.kube/config or the pod's ServiceAccount. It runs
   * the credential plugin, if there is one, and makes no call.
   */
  public static Cluster connect(@Nullable Path kubeconfig, @Nullable String context) {
    return new Cluster(Transport.connect(kubeconfig, context, Pacing.ofCommand()));
  }

  /** The same for {@code serve}, whose writes never wait for a Retry-After. */
  public static Cluster connectServer(@Nullable Path kubeconfig, ServerSettings settings) {
    return new Cluster(Transport.connect(kubeconfig, null, Pacing.ofServer(settings)));
  }

  /** The namespace of the kubeconfig's context. */
  public String defaultNamespace() {
    return transport.kubeconfig().namespace();
  }

  /** The connection's address and credentials. */
  public Kubeconfig kubeconfig() {
    return transport.kubeconfig();
  }

  /** The version in which the kind is served, among those that Podmuster knows. */
  public Optional<String> version(Kind kind) {
    return discovery.version(kind);
  }

  /** Makes the next call ask anew which kinds are served. */
  public void rediscover() {
    discovery.forget();
  }

  /** The object; empty if it does not exist. */
  public Optional<Field> get(Kind kind, String namespace, String name) {
    if (!isPathSegment(name) || (kind.namespaced() && !isPathSegment(namespace))) {
      return Optional.empty();
    }
    try {
      return Optional.of(transport.send("GET", path(kind, namespace, name), JSON, null));
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public List<Field> list(Selection selection) {
    List<Field> objects = new ArrayList<>();
    forEach(selection, objects::add);
    return objects;
  }

  /**
   * Hands over each object as it arrives. The API server ends a page after a minute, so {@code
   * each} must be quick. An object that is too large to read is left out, and named in {@link
   * #skipped}.
   */
  public void forEach(Selection selection, Consumer<Field> each) {
    forEachItem(
        selection,
        ReceivedObject.OBJECT,
        PAGE,
        item -> unlessSkipped(selection.kind(), item, each));
  }

  /** The same for pods, with only what a cache keeps of one, which is a tenth. */
  public void forEachTrimmed(Selection pods, Consumer<Field> each) {
    forEachItem(
        pods, Trim.shapeOf(pods.kind()), PAGE, item -> unlessSkipped(pods.kind(), item, each));
  }

  /** The objects that lists have left out so far: for each, why, and its resource. */
  public SortedMap<String, String> skipped() {
    return new TreeMap<>(skipped);
  }

  private void unlessSkipped(Kind kind, ReceivedObject item, Consumer<Field> each) {
    if (!item.tooLarge()) {
      each.accept(item.object());
    } else if (skipped.size() < MOST_SKIPPED) {
      skipped.put(item.problem(), kind.resource());
    }
  }

  /** Pages through the objects, and returns the resourceVersion of the list. */
  String forEachItem(
      Selection selection, Shape shape, int pageSize, Consumer<ReceivedObject> each) {
    Kind kind = selection.kind();
    String version = version(kind).orElseThrow(() -> ApiException.notServed(kind));
    String path = query(selection) + "&limit=" + pageSize + "&continue=";
    String next = "";
    while (true) {
      try (InputStream body = transport.stream(path + encode(next), Map.of(), PAGE_IDLE_LIMIT)) {
        Field metadata = ListPage.read(body, kind, version, shape, each);
        next = metadata.get("continue").text();
        if (next.isEmpty()) {
          return metadata.get("resourceVersion").text();
        }
      } catch (IOException e) {
        String why = e instanceof JacksonException ? "it is not JSON" : e.getMessage();
        throw new ApiException("cannot read the list of " + kind.resource() + ": " + why, e);
      }
    }
  }

  public Field create(Kind kind, String namespace, JsonNode object) {
    return transport.send("POST", collection(kind, namespace), JSON, object);
  }

  /** Runs admission and validation, and stores nothing. */
  public Field createDryRun(Kind kind, String namespace, JsonNode object) {
    return transport.send("POST", collection(kind, namespace) + "?dryRun=All", JSON, object);
  }

  /** Replaces the object, if it still has the resourceVersion that {@code object} carries. */
  public Field update(Kind kind, String namespace, JsonNode object) {
    return transport.send("PUT", path(kind, namespace, Meta.name(Field.of(object))), JSON, object);
  }

  public Field patch(Kind kind, String namespace, String name, PatchType type, JsonNode patch) {
    return transport.send("PATCH", path(kind, namespace, name), type.contentType, patch);
  }

  /**
   * For a caller that writes thousands, with a patch that is known to hold no stray field. The API
   * server is spared checking for one, and sending the object back.
   */
  public void patchIgnoringAnswer(
      Kind kind, String namespace, String name, PatchType type, JsonNode patch) {
    transport.sendIgnoringAnswer(
        "PATCH", path(kind, namespace, name) + "?fieldValidation=Ignore", type.contentType, patch);
  }

  public Field patchStatus(
      Kind kind, String namespace, String name, PatchType type, JsonNode patch) {
    return transport.send(
        "PATCH", path(kind, namespace, name) + "/status", type.contentType, patch);
  }

  /** Deletes the object with this uid. A successor of its name is a conflict. */
  public void delete(Kind kind, String namespace, String name, String uid) {
    ObjectNode options = Json.object();
    options.putObject("preconditions").put("uid", uid);
    transport.send("DELETE", path(kind, namespace, name), JSON, options);
  }

  /**
   * Any other call, such as a TokenReview. The path starts with {@code /api}; only a GET has no
   * body.
   */
  public Field request(String method, String path, @Nullable JsonNode body, Duration timeout) {
    return transport.send(method, path, JSON, body, timeout);
  }

  /** Any other GET, whose body arrives bit by bit. */
  public InputStream stream(String path, Map<String, String> headers, Duration idleLimit) {
    return transport.stream(path, headers, idleLimit);
  }

  /** The URL path of an object. */
  public String path(Kind kind, String namespace, String name) {
    return collection(kind, namespace) + "/" + encode(name);
  }

  /** Opens a stream of watch events, which the server ends after {@code length}. */
  InputStream watch(Selection selection, String resourceVersion, Duration length) {
    String path =
        query(selection)
            + "&watch=true&allowWatchBookmarks=true&resourceVersion="
            + encode(resourceVersion)
            + "&timeoutSeconds="
            + length.toSeconds();
    return transport.stream(path, Map.of(), length.plusSeconds(10));
  }

  private String query(Selection selection) {
    return collection(selection.kind(), selection.namespace())
        + "?labelSelector="
        + encode(selection.labels())
        + "&fieldSelector="
        + encode(selection.fields());
  }

  private String collection(Kind kind, String namespace) {
    String apiVersion =
        kind.apiVersion(version(kind).orElseThrow(() -> ApiException.notServed(kind)));
    String scope =
        kind.namespaced() && !namespace.isEmpty() ? "/namespaces/" + encode(namespace) : "";
    return (kind.group().isEmpty() ? "/api/" : "/apis/") + apiVersion + scope + "/" + kind.plural();
  }

  /** Names come from users' objects, and must not lead to another URL. */
  private static boolean isPathSegment(String name) {
    return !name.isEmpty()
        && !name.equals(".")
        && !name.equals("..")
        && !name.contains("/")
        && !name.contains("%");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  @Override
  public void close() {
    transport.close();
  }
}
