package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Access;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.e2e.harness.Testbed;
import io.podmuster.json.Json;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Identity;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The test control plane with Podmuster on it, as shipped. */
final class Site {
  /** As many as Podmuster has writers. */
  static final int CONNECTIONS = 16;

  private final Testbed testbed = Testbed.get();
  private final Installation podmuster = testbed.podmuster();
  private final Api system = testbed.api().in(Installation.NAMESPACE);
  private final List<Double> starts = new ArrayList<>();
  private String apiUrl = testbed.access().url();
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .sslContext(Identity.trusting(testbed.access().caPem()))
          .build();

  Site() {
    // Throws on an outside cluster, which the benchmark must not load.
    testbed.controlPlane();
    podmuster.install("");
    namespace(Fixtures.NAMESPACE).create(Samples.text("cluster.yaml"));
  }

  Api namespace(String name) {
    return testbed.api().in(name).createNamespace();
  }

  /** For a webhook that serves the certificate in {@link #tlsDir}. */
  String caBundle() {
    return Base64.getEncoder()
        .encodeToString(podmuster.caBundle().getBytes(StandardCharsets.US_ASCII));
  }

  Path tlsDir() {
    return podmuster.tlsDir();
  }

  /** A new process with the launcher's own JVM options, ready and leading. */
  Replica start() {
    podmuster.killAll();
    return launch();
  }

  /** The same, but it releases no pod before {@link #handOverTheLease}. */
  Replica startAsFollower() {
    podmuster.killAll();
    system.create(
        "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: podmuster}, spec: {holderIdentity: bench, leaseDurationSeconds: 3600}}");
    return launch();
  }

  /** A process that reads another API server, as in a container with this memory limit. */
  Replica launchOn(Path kubeconfig, int mebibytes) {
    awaitQuiet();
    return Replica.alone(
        List.of("--kubeconfig=" + kubeconfig, "--tls-dir=" + tlsDir()),
        shipped("-XX:MaxRAM=" + mebibytes + "m "));
  }

  Path kubeconfig() {
    return testbed.kubeconfig();
  }

  Access podmusterAccess() {
    return testbed.access().withToken(system.token("podmuster"));
  }

  Replica replica() {
    return podmuster.replica();
  }

  /** Returns once Podmuster has taken it. */
  void handOverTheLease() {
    system.delete(Kinds.LEASE, "podmuster");
    Await.until("a leader", () -> system.exists(Kinds.LEASE, "podmuster"));
  }

  /**
   * Runs rows in which Podmuster and the plain client both reach the API server over a {@link
   * Distance}.
   */
  void atADistance(Runnable rows) {
    Table.note("With 20 ms to the API server:", "", "");
    int measured = starts.size();
    try (Distance distance = new Distance(URI.create(apiUrl).getPort())) {
      apiUrl = distance.url();
      rows.run();
    } finally {
      apiUrl = testbed.access().url();
      starts.subList(Math.max(1, measured), starts.size()).clear();
    }
  }

  void stop() {
    podmuster.killAll();
  }

  /** Seconds from each launch to readiness. */
  List<Double> starts() {
    return starts;
  }

  /** Seconds to readiness of a process that must first read what the cluster now holds. */
  double startOnAFullCluster() {
    startAsFollower();
    return starts.remove(starts.size() - 1);
  }

  /** Waits until the control plane has digested what went before, for at most 20 seconds. */
  private static void awaitQuiet() {
    for (int i = 0; i < 40; i++) {
      double before = Usage.ofChildren();
      Timings.pause(0.5);
      if (Usage.ofChildren() - before < 0.1) {
        return;
      }
    }
  }

  private Replica launch() {
    awaitQuiet();
    long start = System.nanoTime();
    Replica replica = podmuster.launchAt(apiUrl, shipped("")).awaitReady();
    starts.add(Timings.secondsSince(start));
    return replica;
  }

  /** As shipped, or as the environment says. The tests leave out the warm-up to save time. */
  private static Map<String, String> shipped(String javaOptions) {
    return Map.of(
        "PODMUSTER_CONFIG_SERVER_WARM_UP",
        System.getenv()
            .getOrDefault(
                "PODMUSTER_CONFIG_SERVER_WARM_UP",
                Settings.DEFAULTS.server().warmUp().toMillis() + "ms"),
        "PODMUSTER_JAVA_OPTS",
        javaOptions + System.getenv().getOrDefault("PODMUSTER_JAVA_OPTS", ""));
  }

  /** Leaves out the harness's proxy, whose CPU time a real Service would not cost. */
  void routeTo(Replica replica) {
    for (Kind kind : List.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS)) {
      JsonNode configuration = system.get(kind, "podmuster");
      configuration
          .findValues("service")
          .forEach(service -> ((ObjectNode) service).put("port", replica.port()));
      system
          .request(
              "PUT", system.path(kind, "podmuster"), "application/json", configuration.toString())
          .succeeded();
    }
    Api api = namespace(Fixtures.NAMESPACE);
    Await.until(
        "the API server to reach Podmuster", () -> api.dryRun(Samples.text("pod.yaml")).ok());
  }

  /** A LeaderWorkerSet of this many pods, as it was stored. */
  JsonNode createSet(Api api, String name, int pods) {
    ObjectNode set = Samples.object("lws.yaml");
    set.putObject("metadata").put("name", name);
    set.withObjectProperty("spec").put("replicas", pods / 4);
    set.findParents(Keys.GANG).forEach(labels -> ((ObjectNode) labels).put(Keys.GANG, "workload"));
    return api.tryCreate(set).succeeded();
  }

  Timings create(
      Api api, Kind kind, int count, IntFunction<JsonNode> objects, Predicate<String> expected) {
    String path = api.path(kind, "").replaceFirst("/$", "");
    // Pods that a controller makes are mutated, and not validated one by one.
    String headers =
        headers(testbed.access().token(), "application/json")
            + "\r\nImpersonate-User: system:kube-controller-manager\r\nImpersonate-Group: system:masters";
    return load()
        .send(
            count, i -> Load.request("POST", path, headers, objects.apply(i).toString()), expected);
  }

  Timings createHeldPods(Api api, int count, IntFunction<JsonNode> pods) {
    return create(api, Kinds.POD, count, pods, Site::isHeld);
  }

  /**
   * The plain client: the administrator, with a patch like Podmuster's and no option that would
   * make it cheaper. Podmuster's gate may not be left either.
   */
  Timings liftGate(Api api, int count, IntFunction<String> names, String gate) {
    String patch =
        "{\"spec\":{\"schedulingGates\":[{\"name\":\"" + gate + "\",\"$patch\":\"delete\"}]}}";
    String headers = headers(testbed.access().token(), Api.STRATEGIC_PATCH);
    return load()
        .send(
            count,
            i -> Load.request("PATCH", api.path(Kinds.POD, names.apply(i)), headers, patch),
            pod -> !isHeld(pod) && !hasGate(pod, gate));
  }

  static boolean isHeld(String pod) {
    return hasGate(pod, Keys.POD_GROUP_GATE);
  }

  private static boolean hasGate(String pod, String gate) {
    return pod.contains("{\"name\":\"" + gate + "\"}");
  }

  /** The watch events of a namespace's pods from now on, one a line. */
  Stream<String> watchPods(Api api) {
    String pods = api.path(Kinds.POD, "").replaceFirst("/$", "");
    String version =
        api.request("GET", pods + "?limit=1").succeeded().at("/metadata/resourceVersion").asText();
    HttpRequest watch =
        HttpRequest.newBuilder(
                URI.create(
                    testbed.access().url()
                        + pods
                        + "?watch=true&timeoutSeconds=300&resourceVersion="
                        + version))
            .header("Authorization", "Bearer " + testbed.access().token())
            .build();
    return http.sendAsync(watch, HttpResponse.BodyHandlers.ofLines()).join().body();
  }

  /** The API server's own counts of requests for pods, by verb. */
  Map<String, Long> podRequests() {
    return system
        .request("GET", "/metrics")
        .succeeded()
        .asText()
        .lines()
        .filter(
            line ->
                line.startsWith("apiserver_request_total{") && line.contains("resource=\"pods\""))
        .collect(
            Collectors.toMap(
                line -> line.replaceFirst(".*verb=\"(\\w+)\".*", "$1"),
                line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)),
                Long::sum));
  }

  Usage apiServer() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("kube-apiserver"))
        .map(child -> new Usage(child.pid()))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Straight from etcd, since deleting 10,000 pods through the API server takes as long as making
   * them.
   */
  void clear() {
    stop();
    for (String prefix :
        List.of(
            "/registry/pods",
            "/registry/scheduling.x-k8s.io/podgroups",
            "/registry/leaderworkerset.x-k8s.io")) {
      ObjectNode range =
          Json.object()
              .put("key", (prefix + "/").getBytes(StandardCharsets.UTF_8))
              .put("range_end", (prefix + "0").getBytes(StandardCharsets.UTF_8));
      etcd("deleterange", range);
    }
    Await.until(
        "an empty watch cache",
        () ->
            system
                .request(
                    "GET",
                    "/api/v1/pods?resourceVersion=0&labelSelector=" + LwsKeys.GROUP_INDEX + "%3D0")
                .succeeded()
                .path("items")
                .isEmpty());
  }

  /** It goes up by one with each write to the cluster, and costs next to nothing to read. */
  long storeRevision() {
    return etcd("range", Json.object().put("key", new byte[1])).at("/header/revision").asLong();
  }

  private JsonNode etcd(String call, JsonNode request) {
    HttpRequest post =
        HttpRequest.newBuilder(URI.create(testbed.controlPlane().etcdUrl() + "/v3/kv/" + call))
            .POST(HttpRequest.BodyPublishers.ofString(request.toString()))
            .build();
    return Json.parse(http.sendAsync(post, HttpResponse.BodyHandlers.ofString()).join().body());
  }

  private Load load() {
    return new Load(URI.create(apiUrl), CONNECTIONS);
  }

  private static String headers(String token, String type) {
    return "Authorization: Bearer " + token + "\r\nContent-Type: " + type;
  }
}
