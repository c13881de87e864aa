package io.podmuster.e2e.offload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.certs.ClientTls;
import io.podmuster.cluster.Threads;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Scratch;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One double, and one set of settings, for all offload tests. A scenario's objects carry its name
 * as the label {@code app}.
 */
abstract class OffloadCase {
  static final String NAMESPACE = "offloading";
  static final String RUNNING = "{running: {}}";
  static final String SUCCEEDED = "{terminated: {exitCode: 0}}";

  /** Every Secret and token of these tests holds this, and nothing that Podmuster writes may. */
  static final String SECRET = "s3cr3t-marker";

  static final InterLinkDouble SITE = new InterLinkDouble();
  static final Path TOKEN_FILE =
      Scratch.write(Scratch.folder("site-token").resolve("token"), "expired-" + SECRET);
  static final Path CLIENT_TLS = Identity.generate().writeTo(Scratch.folder("site-client"));
  static final Identity TRUSTED_CLIENT = Identity.generate();
  static final int LATE_PORT = Scratch.freePort();
  static final String SETTINGS = settings();

  @RegisterExtension static final E2e e2e = E2e.withSettings(SETTINGS).inNamespace(NAMESPACE);

  private static String settings() {
    int plainPort = Scratch.freePort();
    int securePort = Scratch.freePort();
    Identity server = Identity.generate();
    SITE.listen(plainPort, null);
    SITE.listen(
        securePort,
        new ClientTls(TRUSTED_CLIENT.certificate(), server.certificate(), server.key()).context());
    Map<String, String> endpoints = new TreeMap<>();
    for (String name : List.of("hpc", "stubborn", "held", "early")) {
      endpoints.put(name, "{timings: {poll: 1s}}");
    }
    endpoints.put("hasty", "{timings: {poll: 1s, call: 3s, unknown: 5s, lost: 2s}}");
    endpoints.put("purging", "{timings: {poll: 1s, lost: 3s}}");
    endpoints.put("impatient", "{timings: {poll: 1s, start: 2s}}");
    endpoints.put("old", "{timings: {poll: 1s, start: 1s}}");
    endpoints.put(
        "late", "{timings: {poll: 1s}, url: 'http://127.0.0.1:%d/late'}".formatted(LATE_PORT));
    endpoints.put(
        "token",
        "{timings: {poll: 1s}, tokenFile: '%s', serviceAccountTokenLifetime: 1h}"
            .formatted(TOKEN_FILE));
    endpoints.put(
        "mtls",
        "{timings: {poll: 1s}, url: 'https://127.0.0.1:%d/mtls', caFile: '%s', certFile: '%s', keyFile: '%s'}"
            .formatted(
                securePort,
                server.writeTo(Scratch.folder("site-server")).resolve("tls.crt"),
                CLIENT_TLS.resolve("tls.crt"),
                CLIENT_TLS.resolve("tls.key")));
    ObjectNode settings = Json.object();
    endpoints.forEach(
        (name, yaml) -> {
          ObjectNode endpoint = Fixtures.tree(yaml);
          endpoint.putIfAbsent(
              "url", TextNode.valueOf("http://127.0.0.1:" + plainPort + "/" + name));
          endpoint.putArray("namespaces").add(NAMESPACE);
          settings.withObject("/offload/endpoints").set(name, endpoint);
        });
    return settings.toString();
  }

  @AfterEach
  void nothingWasSentSinglyOrElsewhereAndNoSecretWasWritten() {
    assertThat(SITE.calls)
        .noneMatch(call -> call.route().equals("create") || call.endpoint().equals("elsewhere"));
    assertThat(SITE.calls)
        .noneMatch(call -> call.route().equals("status") && call.body().isEmpty());
    String written =
        String.join(
            "\n",
            e2e.podmuster().replica().process().log(),
            e2e.podmuster().replica().metrics(),
            e2e.api().list(Kinds.EVENT).toString(),
            e2e.api().list(Kinds.POD).toString(),
            records().toString(),
            SITE.calls.stream()
                .filter(call -> !call.route().equals("createPodGroup"))
                .map(InterLinkDouble.Call::body)
                .toList()
                .toString());
    assertThat(written.contains(SECRET) || written.contains(base64(SECRET).substring(0, 16)))
        .as("a secret outside the group call")
        .isFalse();
  }

  /**
   * Starts all scenarios at once, since they mostly wait, and reports each as a test of its own.
   */
  static Stream<DynamicTest> together(Map<String, Runnable> scenarios) {
    Map<String, CompletableFuture<Void>> started = new TreeMap<>();
    scenarios.forEach(
        (name, scenario) ->
            started.put(
                name,
                CompletableFuture.runAsync(scenario, task -> Threads.start("scenario", task))));
    return started.entrySet().stream()
        .map(
            run ->
                DynamicTest.dynamicTest(
                    run.getKey(),
                    () -> {
                      try {
                        run.getValue().join();
                      } catch (CompletionException e) {
                        throw e.getCause();
                      }
                    }));
  }

  /** Creates plain pods {@code app-0} and so on, which take a Secret along. */
  static void plainGroup(String app, String endpoint, int size) {
    e2e.api()
        .create(
            "{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {KEY: %s}}"
                .formatted(app, SECRET));
    for (int i = 0; i < size; i++) {
      e2e.api()
          .create(
              plainPod(
                  app,
                  i,
                  endpoint,
                  size,
                  "containers: [{name: main, image: app:1, envFrom: [{secretRef: {name: %s}}]}]"
                      .formatted(app)));
    }
  }

  static String plainPod(String app, int index, String endpoint, int size, String spec) {
    return """
        apiVersion: v1
        kind: Pod
        metadata:
          name: %1$s-%2$d
          labels: {app: %1$s, podmuster.io/offload: %3$s, podmuster.io/gang-name: %1$s}
          annotations: {podmuster.io/min-count: "%4$d"}
        spec: {%5$s}
        """
        .formatted(app, index, endpoint, size, spec);
  }

  static String indexedJob(String app, int size, int backoffLimit) {
    return """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: %1$s}
        spec:
          completionMode: Indexed
          completions: %2$d
          parallelism: %2$d
          backoffLimit: %3$d
          template:
            metadata: {labels: {app: %1$s, podmuster.io/offload: hpc}}
            spec: {restartPolicy: Never, containers: [{name: main, image: app:1}]}
        """
        .formatted(app, size, backoffLimit);
  }

  static List<JsonNode> pods(String app) {
    return e2e.api().list(Kinds.POD, "app=" + app);
  }

  static List<JsonNode> awaitPhases(String app, String... phases) {
    return Await.until(
        app + " to be " + List.of(phases),
        () -> pods(app),
        pods ->
            pods.stream()
                .map(pod -> pod.at("/status/phase").asText())
                .toList()
                .equals(List.of(phases)));
  }

  /** The group's only job, once there is one. */
  static SlurmJob awaitJob(String app) {
    List<SlurmJob> jobs =
        Await.until("a job of " + app, () -> SITE.jobs(app), found -> !found.isEmpty());
    assertThat(jobs).hasSize(1);
    return jobs.get(0);
  }

  static SlurmJob awaitRunning(String app) {
    SlurmJob job = awaitJob(app);
    job.setAll(RUNNING);
    awaitPhases(app, Collections.nCopies(job.uids.size(), "Running").toArray(String[]::new));
    return job;
  }

  /**
   * The group's pods, once they have failed for this reason and nothing holds them or runs for
   * them.
   */
  static List<JsonNode> awaitClosed(String app, String reason) {
    List<JsonNode> pods =
        Await.until(
            app + " to fail with " + reason,
            () -> pods(app),
            found ->
                !found.isEmpty()
                    && found.stream()
                        .allMatch(
                            pod ->
                                pod.at("/status/phase").asText().equals("Failed")
                                    && pod.at("/metadata/finalizers").isEmpty()));
    assertThat(pods).extracting(pod -> pod.at("/status/reason").asText()).contains(reason);
    assertThat(SITE.jobs(app)).allMatch(SlurmJob::isCancelled);
    awaitNoRecord(app);
    return pods;
  }

  static void awaitNoRecord(String app) {
    Await.until(
        "the record of " + app + " to go",
        () ->
            records().stream()
                .noneMatch(
                    record ->
                        record
                            .at("/metadata/labels/podmuster.io~1group")
                            .asText()
                            .matches(app + "-[0-9a-f]{10}")));
  }

  static List<JsonNode> records() {
    return e2e.api()
        .in(Installation.NAMESPACE)
        .list(Kinds.CONFIG_MAP, "podmuster.io/offload-state");
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
  }
}
