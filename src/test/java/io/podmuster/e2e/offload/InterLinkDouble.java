package io.podmuster.e2e.offload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.podmuster.cluster.Threads;
import io.podmuster.e2e.harness.Await;
import io.podmuster.json.Json;
import io.podmuster.testing.Fixtures;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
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

  static final class Job {
    final String id;
    final String app;
    final List<String> uids;
    final Map<String, JsonNode> states = new ConcurrentHashMap<>();

    private Job(String id, String app, List<String> uids) {
      this.id = id;
      this.app = app;
      this.uids = uids;
      setAll("{waiting: {}}");
    }

    void set(int rank, String state) {
      states.replace(uids.get(rank), Fixtures.tree(state));
    }

    void setAll(String state) {
      uids.forEach(uid -> states.put(uid, Fixtures.tree(state)));
    }

    /** The site cancels a job when its last member is deleted. */
    boolean isCancelled() {
      return states.isEmpty();
    }
  }

  /** By endpoint: the bearer token that it demands. */
  final Map<String, String> tokens = new ConcurrentHashMap<>();

  /**
   * Endpoints with a route, such as "hpc/delete", that answer with a code of their own; -1 is
   * never.
   */
  final Map<String, Integer> faults = new ConcurrentHashMap<>();

  final List<Call> calls = new CopyOnWriteArrayList<>();
  private final List<Job> jobs = new CopyOnWriteArrayList<>();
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

  List<Job> jobs(String app) {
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
        case "createPodGroup" -> create(exchange, body);
        case "status" -> answer(exchange, 200, status(body).toString());
        case "getLogs" -> logs(exchange, body);
        case "delete" -> {
          jobs.forEach(job -> job.states.remove(body.at("/metadata/uid").asText()));
          answer(exchange, 200, "deleted");
        }
        default -> answer(exchange, 404, "404 page not found");
      }
    }
  }

  private void create(HttpExchange exchange, JsonNode body) throws IOException {
    Reply reply =
        Objects.requireNonNullElse(
            scripts.getOrDefault(app(body), new ArrayDeque<>()).poll(), Reply.ACCEPT);
    List<String> uids =
        body.path("pods")
            .valueStream()
            .map(member -> member.at("/pod/metadata/uid").asText())
            .toList();
    Job job = new Job(Integer.toString(ids.incrementAndGet()), app(body), uids);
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

  private ArrayNode status(JsonNode pods) {
    ArrayNode answer = Json.array();
    for (JsonNode pod : pods) {
      String uid = pod.at("/metadata/uid").asText();
      JsonNode state = state(uid).orElse(Json.object());
      ArrayNode containers =
          answer
              .addObject()
              .put("UID", uid)
              .put("JID", "")
              .putNull("initContainers")
              .putArray("containers");
      pod.at("/spec/containers")
          .forEach(
              container ->
                  containers
                      .addObject()
                      .put("name", container.path("name").asText())
                      .put("ready", state.has("running"))
                      .set("state", state));
    }
    return answer;
  }

  /** A log has two lines, and gains a third when its pod ends. */
  private void logs(HttpExchange exchange, JsonNode request) throws IOException {
    String uid = request.path("PodUID").asText();
    if (state(uid).isEmpty()) {
      answer(exchange, 500, "no such file");
      return;
    }
    String last =
        "output of "
            + request.path("PodName").asText()
            + "/"
            + request.path("ContainerName").asText()
            + "\n";
    exchange.sendResponseHeaders(200, 0);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(
          ((request.at("/Opts/Tail").asInt() == 1 ? "" : "started\n") + last)
              .getBytes(StandardCharsets.UTF_8));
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
    return jobs.stream().map(job -> job.states.get(uid)).filter(Objects::nonNull).findFirst();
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
