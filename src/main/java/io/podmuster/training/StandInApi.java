package io.podmuster.training;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podmuster.certs.OwnCertificates;
import io.podmuster.certs.ServingIdentity;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Pods;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.KeyCertOptions;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * As much of an API server as a replica needs to fill its caches, lead, make groups and lift gates.
 * It checks nothing.
 */
final class StandInApi {
  private static final Pattern PATH =
      Pattern.compile("/(?:api|apis/([^/]+))/[^/]+(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?");

  private final Registry registry;
  private final Map<String, Map<String, ObjectNode>> objects = new HashMap<>();
  private final Map<String, List<HttpServerResponse>> watches = new HashMap<>();
  private long version;

  StandInApi(Registry registry) {
    this.registry = registry;
  }

  Future<HttpServer> listen(Vertx vertx, int port) {
    MeterRegistry meters = new SimpleMeterRegistry();
    ServingIdentity identity = new ServingIdentity(meters);
    OwnCertificates.throwaway(Settings.DEFAULTS, identity, Clock.systemUTC(), meters).refresh();
    return vertx
        .createHttpServer(
            new HttpServerOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setKeyCertOptions(KeyCertOptions.wrap(identity.keyManager())))
        .requestHandler(
            request -> request.body().onSuccess(body -> answer(request, body.toString())))
        .listen(port, Rehearsal.HOST);
  }

  synchronized void store(JsonNode object, String namespace) {
    Kind kind = registry.kindOf(Field.of(object)).orElseThrow();
    put(
        kind.group() + "/" + kind.plural(),
        kind.namespaced() ? namespace : null,
        (ObjectNode) object);
  }

  synchronized boolean holdsGatedPods() {
    return of("/pods").values().stream()
        .anyMatch(pod -> Pods.hasGate(Field.of(pod), Keys.POD_GROUP_GATE));
  }

  synchronized List<String> someEvents() {
    return of("/events").values().stream()
        .map(event -> event.path("message").asText())
        .limit(5)
        .toList();
  }

  private synchronized void answer(HttpServerRequest request, String body) {
    Matcher path = PATH.matcher(request.path());
    HttpServerResponse response = request.response().putHeader("Content-Type", "application/json");
    if (!path.matches()) {
      response.end(discovery(request.path()).toString());
      return;
    }
    String resource = Objects.requireNonNullElse(path.group(1), "") + "/" + path.group(3);
    ObjectNode stored = of(resource).get(path.group(4));
    if (request.method().equals(HttpMethod.POST) || request.method().equals(HttpMethod.PUT)) {
      response.end(put(resource, path.group(2), (ObjectNode) Json.parse(body)).toString());
    } else if (path.group(4) == null) {
      list(resource, request);
    } else if (stored == null) {
      response.setStatusCode(404).end("{\"kind\":\"Status\",\"code\":404,\"reason\":\"NotFound\"}");
    } else if (request.method().equals(HttpMethod.PATCH)) {
      response.end(put(resource, path.group(2), patched(stored, Json.parse(body))).toString());
    } else {
      response.end(stored.toString());
    }
  }

  /** Every pod here has the group label and no other that a replica selects by. */
  private void list(String resource, HttpServerRequest request) {
    boolean selected = List.of("", Keys.GROUP).contains(request.getParam("labelSelector", ""));
    if (request.getParam("watch") != null) {
      request.response().setChunked(true).write("\n");
      watches
          .computeIfAbsent(selected ? resource : "", unused -> new ArrayList<>())
          .add(request.response());
      return;
    }
    ObjectNode list = Json.object();
    list.putObject("metadata").put("resourceVersion", Long.toString(version));
    list.putArray("items").addAll(selected ? of(resource).values() : List.of());
    request.response().end(list.toString());
  }

  private ObjectNode put(String resource, @Nullable String namespace, ObjectNode object) {
    ObjectNode metadata =
        object.withObjectProperty("metadata").put("resourceVersion", Long.toString(++version));
    metadata.putIfAbsent("uid", TextNode.valueOf(UUID.randomUUID().toString()));
    metadata.putIfAbsent(
        "creationTimestamp",
        TextNode.valueOf(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()));
    if (namespace != null) {
      metadata.put("namespace", namespace);
    }
    boolean isNew = of(resource).put(metadata.path("name").asText(), object) == null;
    String event =
        Json.object().put("type", isNew ? "ADDED" : "MODIFIED").set("object", object) + "\n";
    watches.getOrDefault(resource, List.of()).stream()
        .filter(watch -> !watch.closed())
        .forEach(watch -> watch.write(event));
    return object;
  }

  /** A merge patch, in which any word about gates lifts them all. */
  private static ObjectNode patched(ObjectNode target, JsonNode patch) {
    for (Map.Entry<String, JsonNode> member : patch.properties()) {
      if (member.getValue().isNull() || member.getKey().equals("schedulingGates")) {
        target.remove(member.getKey());
      } else if (member.getValue().isObject()) {
        patched(target.withObjectProperty(member.getKey()), member.getValue());
      } else {
        target.set(member.getKey(), member.getValue());
      }
    }
    return target;
  }

  private ObjectNode discovery(String path) {
    ObjectNode answer = Json.object();
    ArrayNode versions = answer.putArray("groups").addObject().putArray("versions");
    ArrayNode resources = answer.putArray("resources");
    for (Kind kind : registry.kinds()) {
      versions.addObject().put("groupVersion", kind.apiVersion());
      if (path.endsWith("/" + kind.apiVersion())) {
        resources.addObject().put("name", kind.plural());
      }
    }
    return answer;
  }

  private Map<String, ObjectNode> of(String resource) {
    return objects.computeIfAbsent(resource, unused -> new HashMap<>());
  }
}
