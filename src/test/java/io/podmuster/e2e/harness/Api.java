package io.podmuster.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Identity;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * An administrator's client, on JSON trees and in one namespace. Bodies are YAML or JSON. Methods
 * that return an {@link Answer} leave the verdict to the caller; the others fail the test on a
 * refusal.
 */
public final class Api {
  public static final String MERGE_PATCH = "application/merge-patch+json";
  public static final String STRATEGIC_PATCH = "application/strategic-merge-patch+json";
  private static final String JSON = "application/json";

  private record Connection(
      Access access, HttpClient http, Map<String, Kind> discovered, Set<String> written) {}

  private final Connection connection;
  private final String namespace;
  private final List<String> headers;

  public Api(Access access) {
    this(
        new Connection(
            access,
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(Identity.trusting(access.caPem()))
                .build(),
            new ConcurrentHashMap<>(),
            ConcurrentHashMap.newKeySet()),
        "default",
        List.of());
  }

  private Api(Connection connection, String namespace, List<String> headers) {
    this.connection = connection;
    this.namespace = namespace;
    this.headers = headers;
  }

  /** The same client in another namespace, or with "" across all of them. */
  public Api in(String other) {
    return new Api(connection, other, headers);
  }

  public String namespace() {
    return namespace;
  }

  /** Impersonates a user, who then has only the rights of that name and these groups. */
  public Api as(String user, String... groups) {
    List<String> impersonation = new ArrayList<>(List.of("Impersonate-User", user));
    Stream.of(groups).forEach(group -> impersonation.addAll(List.of("Impersonate-Group", group)));
    return new Api(connection, namespace, impersonation);
  }

  /** The object, or a missing node. */
  public JsonNode get(Kind kind, String name) {
    Answer answer = request("GET", path(kind, name));
    return answer.code() == 404 ? MissingNode.getInstance() : answer.succeeded();
  }

  public boolean exists(Kind kind, String name) {
    return !get(kind, name).isMissingNode();
  }

  public List<JsonNode> list(Kind kind) {
    return list(kind, "");
  }

  public List<JsonNode> list(Kind kind, String labelSelector) {
    String query = "?labelSelector=" + URLEncoder.encode(labelSelector, StandardCharsets.UTF_8);
    return request("GET", collection(kind, namespace) + query)
        .succeeded()
        .path("items")
        .valueStream()
        .toList();
  }

  /**
   * Hands over each watch event after this resource version, and returns when the server ends the
   * watch. From the version "0", every existing object comes first.
   */
  public void watch(Kind kind, String resourceVersion, Consumer<JsonNode> events) {
    HttpRequest request =
        authorized(collection(kind, namespace) + "?watch=true&resourceVersion=" + resourceVersion)
            .build();
    try (Stream<String> lines =
        connection.http().sendAsync(request, HttpResponse.BodyHandlers.ofLines()).join().body()) {
      lines.map(Json::parse).forEach(events);
    }
  }

  /** Creates every document, and returns the last as it was stored. */
  public JsonNode create(String yaml) {
    JsonNode last = MissingNode.getInstance();
    for (Field document : Fixtures.documents(yaml)) {
      last = tryCreate(document.node()).succeeded();
    }
    return last;
  }

  public Answer tryCreate(String yaml) {
    return tryCreate(Fixtures.tree(yaml));
  }

  public Answer tryCreate(JsonNode object) {
    return request("POST", collectionOf(object), JSON, object.toString());
  }

  public Answer dryRun(String yaml) {
    JsonNode object = Fixtures.tree(yaml);
    return request("POST", collectionOf(object) + "?dryRun=All", JSON, object.toString());
  }

  /** Creates or updates every document by server-side apply, and returns the last. */
  public JsonNode apply(String yaml) {
    JsonNode last = MissingNode.getInstance();
    for (Field document : Fixtures.documents(yaml)) {
      last = tryApply(document.node()).succeeded();
    }
    return last;
  }

  public Answer tryApply(JsonNode object) {
    return request(
        "PATCH",
        pathOf(object) + "?fieldManager=e2e&force=true",
        "application/apply-patch+yaml",
        object.toString());
  }

  /** A merge patch. The name may end in a subresource, as in "web/status" or "web/scale". */
  public JsonNode patch(Kind kind, String name, String patch) {
    return tryPatch(kind, name, patch).succeeded();
  }

  public Answer tryPatch(Kind kind, String name, String patch) {
    return request("PATCH", path(kind, name), MERGE_PATCH, Fixtures.tree(patch).toString());
  }

  public Answer tryLiftGate(String pod, String gate) {
    return request(
        "PATCH",
        path(Kinds.POD, pod),
        STRATEGIC_PATCH,
        "{\"spec\":{\"schedulingGates\":[{\"name\":\"" + gate + "\",\"$patch\":\"delete\"}]}}");
  }

  /**
   * Deletes without a grace period, and dependents in the background. An absent object is no error.
   */
  public void delete(Kind kind, String name) {
    deletePath(path(kind, name));
  }

  public void delete(JsonNode object) {
    deletePath(pathOf(object));
  }

  void deletePath(String path) {
    Answer answer = request("DELETE", path + "?gracePeriodSeconds=0&propagationPolicy=Background");
    if (answer.code() != 404) {
      answer.succeeded();
    }
  }

  /** Creates this client's namespace, ready for pods, unless it exists. */
  public Api createNamespace() {
    for (String object :
        List.of(
            "{apiVersion: v1, kind: Namespace, metadata: {name: '" + namespace + "'}}",
            "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}")) {
      Answer answer = tryCreate(object);
      if (answer.code() != 409) {
        answer.succeeded();
      }
    }
    return this;
  }

  /**
   * Removes what tests made here. Deleting the namespace would cost a request for every known kind.
   */
  public void emptyNamespace() {
    Stream.concat(connection.written().stream(), Stream.of(collection(Kinds.POD, namespace)))
        .filter(
            path ->
                path.contains("/namespaces/" + namespace + "/")
                    && !path.endsWith("/serviceaccounts"))
        .forEach(
            path -> request("DELETE", path + "?gracePeriodSeconds=0&propagationPolicy=Background"));
  }

  /** A token of a ServiceAccount in this namespace. */
  public String token(String serviceAccount) {
    return request(
            "POST",
            path(Kinds.SERVICE_ACCOUNT, serviceAccount + "/token"),
            JSON,
            "{\"spec\":{\"expirationSeconds\":86400}}")
        .succeeded()
        .at("/status/token")
        .asText();
  }

  public String path(Kind kind, String name) {
    return collection(kind, namespace) + "/" + name;
  }

  String pathOf(JsonNode object) {
    return collectionOf(object) + "/" + object.at("/metadata/name").asText();
  }

  public Answer request(String method, String path) {
    return request(method, path, JSON, "");
  }

  /** Any request. One that gets no answer has code 0. */
  public Answer request(String method, String path, String contentType, String body) {
    HttpRequest.Builder request =
        authorized(path)
            .header("Content-Type", contentType)
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (!headers.isEmpty()) {
      request.headers(headers.toArray(String[]::new));
    }
    try {
      HttpResponse<String> response =
          connection.http().send(request.build(), HttpResponse.BodyHandlers.ofString());
      List<String> warnings =
          response.headers().allValues("Warning").stream()
              .map(header -> Json.parse(header.substring(header.indexOf('"'))).asText())
              .toList();
      String text = response.body();
      return new Answer(
          response.statusCode(),
          text.startsWith("{") ? Json.parse(text) : TextNode.valueOf(text),
          warnings);
    } catch (IOException e) {
      return new Answer(0, Json.object().put("message", e.toString()), List.of());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private HttpRequest.Builder authorized(String path) {
    return HttpRequest.newBuilder(URI.create(connection.access().url() + path))
        .timeout(Duration.ofSeconds(70))
        .header("Authorization", "Bearer " + connection.access().token());
  }

  private String collectionOf(JsonNode object) {
    String apiVersion = object.path("apiVersion").asText();
    String name = object.path("kind").asText();
    Kind kind =
        connection
            .discovered()
            .computeIfAbsent(apiVersion + " " + name, key -> discover(apiVersion, name));
    String path = collection(kind, object.at("/metadata/namespace").asText(namespace));
    connection.written().add(path);
    return path;
  }

  private Kind discover(String apiVersion, String name) {
    JsonNode resource =
        request("GET", root(apiVersion))
            .body()
            .path("resources")
            .valueStream()
            .filter(
                each ->
                    each.path("kind").asText().equals(name)
                        && !each.path("name").asText().contains("/"))
            .findFirst()
            .orElseThrow(() -> new AssertionError(name + " is not served in " + apiVersion));
    return new Kind(
        Kind.groupOf(apiVersion),
        name,
        resource.path("name").asText(),
        resource.path("namespaced").asBoolean(),
        List.of(apiVersion.substring(apiVersion.indexOf('/') + 1)));
  }

  private static String collection(Kind kind, String namespace) {
    return root(kind.apiVersion())
        + (kind.namespaced() && !namespace.isEmpty() ? "/namespaces/" + namespace : "")
        + "/"
        + kind.plural();
  }

  private static String root(String apiVersion) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
  }
}
