package io.podmuster.e2e.offload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.podmuster.cluster.Threads;
import io.podmuster.json.Json;
import io.podmuster.testing.Await;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for an interLink server with the group route and a Slurm plugin behind it. It is less
 * forgiving than they are: a repeated group call starts a second job. The first part of a path
 * names the endpoint, and a group is known by its head's label {@code app}.
 */
final class InterLinkDouble {
  /** The reply to one group call. Code 0 drops the connection, and -1 never answers. */
  record Reply(int code, boolean startsJob, boolean garbled) {
    static final Reply ACCEPT = new Reply(200, true, false);
  }

  record Call(String endpoint, String route, String authorization, String session, JsonNode body) {}

  /** Endpoints whose plugin does not know {@code interlink.eu/gang-end}. */
  final Set<String> stopsWithRankZero = ConcurrentHashMap.newKeySet();

  /** By endpoint: how long its plugin answers every status request from one cache. */
  final Map<String, Duration> statusCaches = new ConcurrentHashMap<>();

  private final Map<String, Instant> refreshed = new ConcurrentHashMap<>();

  /** By pod UID: the server's own cache, from which it builds every answer. */
  private final Map<String, JsonNode> lastStatus = new ConcurrentHashMap<>();

  /** By endpoint: the bearer token that it demands. */
  final Map<String, String> tokens = new ConcurrentHashMap<>();

  /**
   * Endpoints with a route, such as "hpc/delete", that answer with a code of their own; -1 is
   * never.
   */
  final Map<String, Integer> faults = new ConcurrentHashMap<>();

  final List<Call> calls = new CopyOnWriteArrayList<>();
  private final List<SlurmJob> jobs = new CopyOnWriteArrayList<>();
  private final Map<String, Deque<Reply>> scripts = new ConcurrentHashMap<>();
  private final AtomicInteger ids = new AtomicInteger(4710);

  /** Serves until the JVM ends; with a context, to clients that show a certificate. */
  void listen(int port, @Nullable SSLContext mutualTls) {
    try {
      InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
      HttpServer server =
          mutualTls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
      if (server instanceof HttpsServer secure) {
        secure.setHttpsConfigurator(
            new HttpsConfigurator(mutualTls) {
              @Override
              public void configure(HttpsParameters parameters) {
                SSLParameters demanding = mutualTls.getDefaultSSLParameters();
                demanding.setNeedClientAuth(true);
                parameters.setSSLParameters(demanding);
              }
            });
      }
      server.setExecutor(Executors.newCachedThreadPool(Threads.named("interlink-double")));
      server.createContext("/", this::handle);
      // The server's own thread is a daemon only if a daemon starts it.
      Threads.start("interlink-double", server::start);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The replies to a group's next calls. Later calls are accepted. */
  void script(String app, Reply... replies) {
    scripts.put(app, new ArrayDeque<>(List.of(replies)));
  }

  List<Call> groupCalls(String app) {
    return calls.stream()
        .filter(call -> call.route().equals("createPodGroup") && app(call.body()).equals(app))
        .toList();
  }

  List<SlurmJob> jobs(String app) {
    return jobs.stream().filter(job -> job.app.equals(app)).toList();
  }

  List<String> deletedUids() {
    return calls.stream()
        .filter(call -> call.route().equals("delete"))
        .map(call -> call.body().at("/metadata/uid").asText())
        .toList();
  }

  private void handle(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getPath().split("/");
    String authorization = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
    JsonNode body = Json.mapper().readTree(exchange.getRequestBody());
    calls.add(
        new Call(
            path[1],
            path[2],
            authorization,
            exchange.getRequestHeaders().getFirst("InterLink-Http-Session"),
            body));
    Integer fault = faults.get(path[1] + "/" + path[2]);
    if (tokens.containsKey(path[1]) && !authorization.equals("Bearer " + tokens.get(path[1]))) {
      answer(exchange, 401, "refused: " + authorization);
    } else if (fault != null) {
      answer(exchange, fault, "pong");
    } else {
      switch (path[2]) {
        case "pinglink" ->
            answer(
                exchange,
                200,
                "{\"status\":\"ok\",\"capabilities\":[\"pod-group\",\"pod-group-create\"]}");
        case "createPodGroup" -> create(exchange, path[1], body);
        case "status" -> status(exchange, path[1], body);
        case "getLogs" -> logs(exchange, body);
        case "delete" -> {
          jobs.forEach(job -> job.delete(body.at("/metadata/uid").asText()));
          answer(exchange, 200, "deleted");
        }
        default -> answer(exchange, 404, "404 page not found");
      }
    }
  }

  private void create(HttpExchange exchange, String endpoint, JsonNode body) throws IOException {
    Reply reply =
        Objects.requireNonNullElse(
            scripts.getOrDefault(app(body), new ArrayDeque<>()).poll(), Reply.ACCEPT);
    List<String> uids =
        body.path("pods")
            .valueStream()
            .map(member -> member.at("/pod/metadata/uid").asText())
            .toList();
    boolean waitsForAll =
        !stopsWithRankZero.contains(endpoint)
            && body.at("/pods/0/pod/metadata/annotations/interlink.eu~1gang-end")
                .asText()
                .equals("all");
    SlurmJob job =
        new SlurmJob(Integer.toString(ids.incrementAndGet()), app(body), uids, waitsForAll);
    if (reply.startsJob()) {
      jobs.add(job);
    }
    ArrayNode accepted = Json.array();
    uids.forEach(uid -> accepted.addObject().put("PodUID", uid).put("PodJID", job.id));
    exchange.getResponseHeaders().add("Location", "/elsewhere/createPodGroup");
    String failure = "call exit status: 500. Body: sbatch: error: Invalid account for " + body;
    answer(
        exchange,
        reply.code(),
        reply.garbled() ? "" : reply.code() == 200 ? accepted.toString() : failure);
  }

  private void status(HttpExchange exchange, String endpoint, JsonNode pods) throws IOException {
    List<String> uids = pods.valueStream().map(pod -> pod.at("/metadata/uid").asText()).toList();
    Instant expiry =
        refreshed
            .getOrDefault(endpoint, Instant.EPOCH)
            .plus(statusCaches.getOrDefault(endpoint, Duration.ZERO));
    if (!Instant.now().isBefore(expiry)) {
      if (jobs.stream().anyMatch(job -> uids.stream().anyMatch(job::breaksStatus))) {
        answer(exchange, 500, "unable to retrieve container status");
        return;
      }
      pods.forEach(pod -> lastStatus.put(pod.at("/metadata/uid").asText(), entry(pod)));
      refreshed.put(endpoint, Instant.now());
    }
    ArrayNode entries = Json.array();
    uids.stream().filter(lastStatus::containsKey).map(lastStatus::get).forEach(entries::add);
    answer(exchange, 200, entries.isEmpty() ? "null" : entries.toString());
  }

  private JsonNode entry(JsonNode pod) {
    String uid = pod.at("/metadata/uid").asText();
    JsonNode state = state(uid).orElse(Json.object());
    ObjectNode entry = Json.object().put("UID", uid).put("JID", "").putNull("initContainers");
    for (JsonNode container : pod.at("/spec/containers")) {
      entry
          .withArrayProperty("containers")
          .addObject()
          .put("name", container.path("name").asText())
          .put("ready", state.has("running"))
          .set("state", state);
    }
    return entry;
  }

  /** A log without files is empty. One that is followed gains a line when its pod ends. */
  private void logs(HttpExchange exchange, JsonNode request) throws IOException {
    String uid = request.path("PodUID").asText();
    List<String> lines =
        jobs.stream()
            .filter(job -> job.state(uid).isPresent())
            .flatMap(
                job ->
                    job
                        .log(
                            uid,
                            request.path("PodName").asText(),
                            request.path("ContainerName").asText())
                        .stream())
            .toList();
    int tail = request.at("/Opts/Tail").asInt();
    String text =
        lines.stream()
            .skip(tail == 0 ? 0 : Math.max(0, lines.size() - tail))
            .map(line -> line + "\n")
            .collect(Collectors.joining());
    exchange.sendResponseHeaders(200, 0);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
      out.flush();
      if (request.at("/Opts/Follow").asBoolean()) {
        Await.until(
            "the followed pod to end",
            () -> state(uid).map(state -> state.has("terminated")).orElse(true));
        out.write("ended\n".getBytes(StandardCharsets.UTF_8));
      }
    }
  }

  private Optional<JsonNode> state(String uid) {
    return jobs.stream().flatMap(job -> job.state(uid).stream()).findFirst();
  }

  private static String app(JsonNode call) {
    return call.at("/pods/0/pod/metadata/labels/app").asText();
  }

  private static void answer(HttpExchange exchange, int code, String text) throws IOException {
    if (code > 0) {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      exchange.sendResponseHeaders(code, bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
    }
    if (code >= 0) {
      exchange.close();
    }
  }
}
