package io.podmuster.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.PatchType;
import io.podmuster.cluster.Threads;
import io.podmuster.e2e.harness.Access;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Run;
import io.podmuster.testing.Workloads;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Through a proxy in front of the API server, which answers 429 to a method for one second. */
class ThrottlingIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  private final Set<String> throttled = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> firstRefusal = new ConcurrentHashMap<>();
  private HttpServer proxy;
  private Path kubeconfig;

  @BeforeEach
  void startProxy() throws IOException {
    proxy = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    proxy.createContext("/", this::forward);
    proxy.start();
    kubeconfig =
        new Access("http://127.0.0.1:" + proxy.getAddress().getPort(), "", "").writeKubeconfig();
    e2e.api()
        .create(Workloads.pod("", "schedulingGates: [{name: %s}]".formatted(Keys.POD_GROUP_GATE)));
  }

  @AfterEach
  void stopProxy() {
    proxy.stop(0);
  }

  @Test
  void aCommandWaitsAndTriesAgain() {
    throttled.addAll(List.of("GET", "PATCH"));

    Run run = Run.podmuster("release", "-n", e2e.namespace(), "--kubeconfig=" + kubeconfig);

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(firstRefusal).containsOnlyKeys("GET", "PATCH");
    assertThat(E2e.gates(e2e.api().get(Kinds.POD, "work"))).isEmpty();
  }

  @Test
  void theServerWaitsForAStreamAndHandsARefusedWriteBack() throws IOException {
    throttled.addAll(List.of("GET", "PATCH"));

    try (Cluster cluster = server("{}")) {
      assertThat(listPods(cluster)).contains("PodList");
      assertThatExceptionOfType(ApiException.class)
          .isThrownBy(
              () ->
                  cluster.patch(
                      Kinds.POD, e2e.namespace(), "work", PatchType.STRATEGIC, Json.object()))
          .satisfies(refusal -> assertThat(refusal.retryAfter()).contains(Duration.ofSeconds(1)));
    }
    assertThat(firstRefusal).containsOnlyKeys("GET", "PATCH");
  }

  @Test
  void theLeaseAndStreamsPassABacklog() throws IOException {
    try (Cluster cluster = server("{requestsPerSecond: 1, requestBurst: 1}")) {
      Runnable read =
          () -> {
            try {
              cluster.get(Kinds.POD, e2e.namespace(), "work");
            } catch (ApiException interrupted) {
              // The test has ended.
            }
          };
      List<Thread> backlog =
          Stream.generate(() -> Threads.start("backlog", read)).limit(40).toList();
      try {
        Await.until(
            "the backlog",
            () -> backlog.stream().noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE));

        assertThat(cluster.get(Kinds.LEASE, e2e.namespace(), "none")).isEmpty();
        assertThat(listPods(cluster)).contains("PodList");
        assertThat(backlog).filteredOn(Thread::isAlive).hasSizeGreaterThan(10);
      } finally {
        backlog.forEach(Thread::interrupt);
      }
    }
  }

  private Cluster server(String settings) {
    return Cluster.connectServer(kubeconfig, SettingsLoader.parse("server: " + settings).server());
  }

  private static String listPods(Cluster cluster) throws IOException {
    String path = "/api/v1/namespaces/" + e2e.namespace() + "/pods";
    try (InputStream list = cluster.stream(path, Map.of(), Duration.ofSeconds(30))) {
      return new String(list.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private void forward(HttpExchange exchange) throws IOException {
    String method = exchange.getRequestMethod();
    long now = System.nanoTime();
    try (exchange) {
      if (throttled.contains(method)
          && now - firstRefusal.computeIfAbsent(method, first -> now)
              < Duration.ofSeconds(1).toNanos()) {
        exchange.getResponseHeaders().add("Retry-After", "1");
        exchange.sendResponseHeaders(429, -1);
        return;
      }
      Answer answer =
          e2e.api()
              .request(
                  method,
                  exchange.getRequestURI().toString(),
                  Objects.requireNonNullElse(
                      exchange.getRequestHeaders().getFirst("Content-Type"), "application/json"),
                  new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
      byte[] body = answer.body().toString().getBytes(StandardCharsets.UTF_8);
      exchange.sendResponseHeaders(answer.code(), body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
