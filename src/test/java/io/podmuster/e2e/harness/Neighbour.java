package io.podmuster.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.podmuster.cluster.Threads;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.testing.Await;
import io.podmuster.testing.Identity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Someone else's mutating webhook, which misbehaves in one namespace until it is closed. */
public final class Neighbour implements AutoCloseable {
  private static final Identity IDENTITY = Identity.generate();

  private final Api api;
  private final Function<JsonNode, ObjectNode> behaviour;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("neighbour"));
  private final HttpsServer server;
  private final JsonNode configuration;
  private final AtomicInteger calls = new AtomicInteger();
  private final CompletableFuture<ObjectNode> mended = new CompletableFuture<>();
  private volatile boolean probed;

  /**
   * Returns once the API server calls it.
   *
   * @param behaviour from a review's request to its response
   */
  public Neighbour(Api api, String operation, Kind kind, Function<JsonNode, ObjectNode> behaviour) {
    this.api = api;
    this.behaviour = behaviour;
    try {
      server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setHttpsConfigurator(new HttpsConfigurator(IDENTITY.serving()));
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    // The server's own thread is a daemon only if a daemon starts it.
    threads.execute(server::start);
    configuration = api.create(configuration(operation, kind));
    Await.until(
        "the API server to call the neighbour",
        () -> api.dryRun("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}").ok() && probed);
  }

  /** Denies with this code, and with the cause that the API server gives for a wrong UID. */
  public static Function<JsonNode, ObjectNode> refusing(int code) {
    return request -> {
      ObjectNode response = refusal(code, "not today");
      response.withArray("/status/details/causes").addObject().put("field", "metadata.uid");
      return response;
    };
  }

  public static Function<JsonNode, ObjectNode> refusingWithRequestId() {
    return request -> refusal(403, "denied, request " + UUID.randomUUID());
  }

  /** Gives the field at this JSON pointer its old value back. */
  public static Function<JsonNode, ObjectNode> restoring(String pointer) {
    return request -> {
      ObjectNode add = Json.object().put("op", "add").put("path", pointer);
      add.set("value", request.path("oldObject").at(pointer));
      return allowed().put("patchType", "JSONPatch").put("patch", base64("[" + add + "]"));
    };
  }

  /** Never answers. The API server gives up after 30 seconds. */
  public static Function<JsonNode, ObjectNode> hanging() {
    return request -> Json.object();
  }

  /** How often it has misbehaved. */
  public int calls() {
    return calls.get();
  }

  private static ObjectNode refusal(int code, String message) {
    ObjectNode response = Json.object().put("allowed", false);
    response.putObject("status").put("code", code).put("message", message);
    return response;
  }

  private static ObjectNode allowed() {
    return Json.object().put("allowed", true);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Json.mapper().readTree(exchange.getRequestBody()).path("request");
      ObjectNode review =
          Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
      review.set("response", respond(request).put("uid", request.path("uid").asText()));
      byte[] body = review.toString().getBytes(StandardCharsets.UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private ObjectNode respond(JsonNode request) {
    if (mended.isDone() || request.at("/kind/kind").asText().equals("ConfigMap")) {
      probed = true;
      return allowed();
    }
    calls.incrementAndGet();
    ObjectNode response = behaviour.apply(request);
    return response.isEmpty() ? mended.join().deepCopy() : response;
  }

  private String configuration(String operation, Kind kind) {
    return """
        apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingWebhookConfiguration
        metadata: {generateName: neighbour-}
        webhooks:
          - name: neighbour.example.org
            admissionReviewVersions: [v1]
            sideEffects: None
            timeoutSeconds: 30
            clientConfig: {url: "https://127.0.0.1:%d/", caBundle: %s}
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
            matchConditions:
              - {name: spare-controllers, expression: "request.userInfo.username != 'system:kube-controller-manager'"}
            rules:
              - {operations: [%s], apiGroups: ["%s"], apiVersions: ["*"], resources: [%s]}
              - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}
        """
        .formatted(
            server.getAddress().getPort(),
            base64(IDENTITY.certificate()),
            api.namespace(),
            operation,
            kind.group(),
            kind.plural());
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
  }

  /** Allows the calls that hang, and all later ones until the API server stops calling. */
  @Override
  public void close() {
    mended.complete(allowed());
    api.delete(configuration);
    Await.until(
        "the API server to forget the neighbour",
        () -> {
          probed = false;
          return api.dryRun("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}").ok()
              && !probed;
        });
    server.stop(0);
    threads.shutdownNow();
  }
}
