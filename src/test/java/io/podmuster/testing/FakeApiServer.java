package io.podmuster.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.podmuster.cluster.Cluster;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * An API server on loopback that keeps one namespace in memory, and fails where a test says so.
 * fabric8's mock server would do, but it serves watches only over WebSockets.
 */
public final class FakeApiServer implements BeforeEachCallback, AfterEachCallback {
  public enum Verb {
    GET,
    LIST,
    WATCH,
    CREATE,
    UPDATE,
    PATCH,
    DELETE
  }

  /** What a call gets in place of its answer. Nothing is stored. */
  @FunctionalInterface
  public interface Fault {
    Fault NO_ANSWER = exchange -> {};

    void answer(HttpExchange exchange) throws IOException;

    static Fault status(int code) {
      return exchange -> send(exchange, code, "{\"message\": \"refused with " + code + "\"}");
    }

    static Fault retryAfter(int seconds) {
      return exchange -> {
        exchange.getResponseHeaders().set("Retry-After", Integer.toString(seconds));
        status(429).answer(exchange);
      };
    }

    static Fault okWith(String body) {
      return exchange -> send(exchange, 200, body);
    }
  }

  private record Route(Verb verb, String resource) {}

  private record Call(Route route, Map<String, String> query) {}

  private record Change(String resource, String type, ObjectNode object) {}

  private record Reply(int code, JsonNode body) {}

  private static final Pattern OBJECTS =
      Pattern.compile(
          "/(?:api|apis/(?<group>[^/]+))/[^/]+(?:/namespaces/[^/]+)?/(?<plural>[^/]+)(?:/(?<name>[^/]+))?");

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Kind> customKinds = ConcurrentHashMap.newKeySet();
  private final Map<Route, Fault> faults = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<Optional<Fault>>> heldUp = new ConcurrentHashMap<>();
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final Map<String, SortedMap<String, ObjectNode>> objects = new HashMap<>();

  /** A resourceVersion is a position in this list. */
  private final List<Change> changes = new ArrayList<>();

  private final boolean holdsWatches;
  private HttpServer server;
  private Cluster client;

  private FakeApiServer(boolean holdsWatches) {
    this.holdsWatches = holdsWatches;
  }

  /** A watch ends once it has told what has changed, so one thread can play both sides. */
  public static FakeApiServer withShortWatches() {
    return new FakeApiServer(false);
  }

  public static FakeApiServer withOpenWatches() {
    return new FakeApiServer(true);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
    Path kubeconfig = Files.createTempFile("kubeconfig", ".yaml");
    try {
      Files.writeString(
          kubeconfig,
          """
          current-context: fake
          contexts: [{name: fake, context: {cluster: fake}}]
          clusters: [{name: fake, cluster: {server: 'http://127.0.0.1:%d'}}]
          """
              .formatted(server.getAddress().getPort()));
      client = Cluster.connectServer(kubeconfig, Settings.DEFAULTS.server());
    } finally {
      Files.delete(kubeconfig);
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    client.close();
    threads.shutdownNow();
    server.stop(0);
  }

  public Cluster client() {
    return client;
  }

  public void installCrd(Kind kind) {
    customKinds.add(kind);
  }

  public void removeCrd(Kind kind) {
    customKinds.remove(kind);
    fail(kind, Fault.status(404), Verb.values());
  }

  public void fail(Kind kind, Fault fault, Verb... verbs) {
    for (Verb verb : verbs) {
      faults.put(new Route(verb, kind.resource()), fault);
    }
  }

  /**
   * The next patch of the object waits for this future, and then meets its fault, if it has one.
   */
  public CompletableFuture<Optional<Fault>> holdUpPatchOf(String name) {
    return heldUp.computeIfAbsent(name, unused -> new CompletableFuture<>());
  }

  public void recover() {
    faults.clear();
  }

  /** The query of each such call so far, failed ones included. */
  public List<Map<String, String>> calls(Verb verb, Kind kind) {
    Route route = new Route(verb, kind.resource());
    return calls.stream().filter(call -> call.route().equals(route)).map(Call::query).toList();
  }

  /** Creates or replaces the object, whatever faults are set. */
  public Field put(Kind kind, JsonNode object) {
    return Field.of(store(kind.resource(), object.deepCopy()));
  }

  public void remove(Kind kind, String name) {
    delete(kind.resource(), name);
  }

  public synchronized List<Field> all(Kind kind) {
    return named(kind.resource()).values().stream().map(each -> Field.of(each.deepCopy())).toList();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      Matcher path = OBJECTS.matcher(exchange.getRequestURI().getPath());
      if (!path.matches()) {
        send(exchange, 200, discovery(exchange.getRequestURI().getPath()).toString());
        return;
      }
      Call call = callOf(exchange, path);
      // Read first, so that a test which has seen the call cannot change its answer.
      Fault fault = faults.get(call.route());
      calls.add(call);
      if (call.route().verb() == Verb.PATCH && heldUp.containsKey(path.group("name"))) {
        fault = heldUp.remove(path.group("name")).join().orElse(null);
      }
      if (fault != null) {
        fault.answer(exchange);
      } else if (call.route().verb() == Verb.WATCH) {
        watch(exchange, call);
      } else {
        Reply reply = reply(call, path.group("name"), new String(body, UTF_8));
        send(exchange, reply.code(), reply.body().toString());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Call callOf(HttpExchange exchange, Matcher path) {
    Map<String, String> query = new HashMap<>();
    for (String pair : String.valueOf(exchange.getRequestURI().getQuery()).split("&")) {
      String[] parts = pair.split("=", 2);
      query.put(parts[0], parts.length > 1 ? parts[1] : "");
    }
    Verb read = query.containsKey("watch") ? Verb.WATCH : Verb.LIST;
    Verb verb =
        switch (exchange.getRequestMethod()) {
          case "GET" -> path.group("name") == null ? read : Verb.GET;
          case "POST" -> Verb.CREATE;
          case "PUT" -> Verb.UPDATE;
          default -> Verb.valueOf(exchange.getRequestMethod());
        };
    String group = path.group("group") == null ? "" : "." + path.group("group");
    return new Call(new Route(verb, path.group("plural") + group), query);
  }

  /** Answers both {@code /apis} and {@code /apis/GROUP/VERSION}. */
  private JsonNode discovery(String path) {
    ObjectNode answer = Json.object();
    for (Kind kind : customKinds) {
      ObjectNode group = answer.withArray("groups").addObject();
      group.withArray("versions").addObject().put("groupVersion", kind.apiVersion());
      if (path.endsWith(kind.apiVersion())) {
        answer.withArray("resources").addObject().put("name", kind.plural());
      }
    }
    return answer;
  }

  private synchronized Reply reply(Call call, String name, String body) throws IOException {
    String resource = call.route().resource();
    Verb verb = call.route().verb();
    if (verb == Verb.LIST) {
      return new Reply(200, list(call));
    }
    ObjectNode sent = body.isEmpty() ? Json.object() : (ObjectNode) Json.parse(body);
    ObjectNode stored = named(resource).get(name == null ? Meta.name(Field.of(sent)) : name);
    if (verb == Verb.CREATE) {
      return stored == null ? new Reply(201, store(resource, sent)) : new Reply(409, Json.object());
    }
    if (stored == null) {
      return new Reply(404, Json.object());
    }
    String version = Meta.resourceVersion(Field.of(sent));
    if (!version.isEmpty() && !version.equals(Meta.resourceVersion(Field.of(stored)))) {
      return new Reply(409, Json.object());
    }
    return new Reply(
        200,
        switch (verb) {
          case UPDATE -> store(resource, sent);
          case PATCH -> store(resource, patched(stored, sent));
          case DELETE -> delete(resource, name);
          default -> stored;
        });
  }

  private ObjectNode list(Call call) {
    ObjectNode list = Json.object();
    list.putObject("metadata").put("resourceVersion", Integer.toString(changes.size()));
    ArrayNode items = list.putArray("items");
    named(call.route().resource()).values().stream()
        .filter(object -> selects(call, object))
        .forEach(items::add);
    return list;
  }

  /** Knows the selectors {@code key}, {@code !key} and {@code key=value}. */
  private static boolean selects(Call call, ObjectNode object) {
    String selector = call.query().getOrDefault("labelSelector", "");
    String[] term = selector.replace("!", "").split("=");
    JsonNode label = object.at("/metadata/labels").path(term[0]);
    boolean matches = term.length > 1 ? label.asText().equals(term[1]) : label.isTextual();
    return selector.isEmpty() || matches != selector.startsWith("!");
  }

  /** A merge patch, with the one strategic directive that Podmuster sends: it lifts a gate. */
  private static ObjectNode patched(ObjectNode stored, ObjectNode patch) throws IOException {
    ObjectNode result = stored.deepCopy();
    JsonNode lifted = patch.at("/spec/schedulingGates/0/name");
    if (lifted.isTextual()) {
      patch.withObjectProperty("spec").remove("schedulingGates");
      result.withArray("/spec/schedulingGates").removeIf(gate -> gate.get("name").equals(lifted));
    }
    return Json.mapper().readerForUpdating(result).readValue(patch);
  }

  private void watch(HttpExchange exchange, Call call) throws IOException, InterruptedException {
    exchange.sendResponseHeaders(200, 0);
    int told = Integer.parseInt(call.query().get("resourceVersion"));
    do {
      exchange.getResponseBody().flush();
      for (Change change : changesAfter(told)) {
        told++;
        if (change.resource().equals(call.route().resource()) && selects(call, change.object())) {
          JsonNode event = Json.object().put("type", change.type()).set("object", change.object());
          exchange.getResponseBody().write((event + "\n").getBytes(UTF_8));
        }
      }
    } while (holdsWatches);
  }

  private synchronized List<Change> changesAfter(int version) throws InterruptedException {
    while (holdsWatches && changes.size() == version) {
      wait();
    }
    return List.copyOf(changes.subList(version, changes.size()));
  }

  private synchronized ObjectNode store(String resource, ObjectNode object) {
    ObjectNode metadata = object.withObjectProperty("metadata");
    metadata.put("namespace", Fixtures.NAMESPACE).put("creationTimestamp", "2026-01-01T00:00:00Z");
    metadata.putIfAbsent("uid", metadata.textNode("uid-" + changes.size()));
    boolean isNew = named(resource).put(Meta.name(Field.of(object)), object) == null;
    return announce(new Change(resource, isNew ? "ADDED" : "MODIFIED", object));
  }

  private synchronized ObjectNode delete(String resource, String name) {
    return announce(new Change(resource, "DELETED", named(resource).remove(name).deepCopy()));
  }

  private synchronized ObjectNode announce(Change change) {
    changes.add(change);
    ObjectNode metadata = change.object().withObjectProperty("metadata");
    metadata.put("resourceVersion", Integer.toString(changes.size()));
    notifyAll();
    return change.object();
  }

  private SortedMap<String, ObjectNode> named(String resource) {
    return objects.computeIfAbsent(resource, unused -> new TreeMap<>());
  }

  private static void send(HttpExchange exchange, int code, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(code, bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}
