package io.podmuster.training;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.BuiltIns;
import io.podmuster.admission.ReviewWriter;
import io.podmuster.cli.Main;
import io.podmuster.json.Json;
import io.podmuster.server.SampleClient;
import io.podmuster.server.Samples;
import io.podmuster.settings.Settings;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.JdkSSLEngineOptions;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Sends a server the workloads and pods of a busy cluster, stores them as an API server would, and
 * waits until every gate is lifted.
 */
public final class Rehearsal {
  static final String HOST = "127.0.0.1";
  static final String NAMESPACE = "team";

  private static final int ROUNDS = 200;

  /**
   * Each pod is reviewed so often, since the JVM profiles only what is called thousands of times.
   */
  private static final int REVIEWS_EACH = 6;

  /** An image for another processor may be built under emulation. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final Duration PAUSE = Duration.ofMillis(50);

  private final StandInApi api;
  private final SampleClient webhooks;
  private final HttpClient probes;

  private Rehearsal(StandInApi api, Vertx vertx, int port) {
    this.api = api;
    this.webhooks =
        new SampleClient(
            vertx,
            new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
            new JdkSSLEngineOptions());
    this.probes = vertx.createHttpClient();
  }

  /** Takes the ports of the API server, the webhooks and the probes. */
  public static void main(String[] ports) {
    Main.configure();
    Vertx vertx = Vertx.vertx();
    StandInApi api = new StandInApi(BuiltIns.registry(Settings.DEFAULTS));
    Samples.cluster().forEach(object -> api.store(object, NAMESPACE));
    await(api.listen(vertx, Integer.parseInt(ports[0])));
    Rehearsal rehearsal = new Rehearsal(api, vertx, Integer.parseInt(ports[1]));
    int status = 2;
    try {
      rehearsal.play(Integer.parseInt(ports[2]));
      status = 0;
    } catch (InterruptedException | RuntimeException e) {
      System.err.println("podmuster: " + e);
    }
    Runtime.getRuntime().halt(status);
  }

  private void play(int managementPort) throws InterruptedException {
    awaitThat("the server is ready", () -> answers(managementPort, "/readyz"));
    for (int round = 0; round < ROUNDS; round++) {
      Samples.round(round).forEach(this::create);
      if (!answers(managementPort, round % 10 == 0 ? "/metrics" : "/livez")) {
        throw new IllegalStateException("the server has stopped answering");
      }
    }
    awaitThat("every gate is lifted", () -> !api.holdsGatedPods());
  }

  private void awaitThat(String state, BooleanSupplier reached) throws InterruptedException {
    long start = System.nanoTime();
    while (!reached.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException(
            "gave up waiting until %s; the Events were %s".formatted(state, api.someEvents()));
      }
      Thread.sleep(PAUSE.toMillis());
    }
  }

  private void create(JsonNode object) {
    if (!Samples.isPod(object)) {
      await(review("/validate", object));
      api.store(object, NAMESPACE);
      return;
    }
    List<Future<JsonNode>> answers =
        Stream.generate(() -> review("/mutate", object)).limit(REVIEWS_EACH).toList();
    await(Future.all(answers));
    String patch = answers.get(0).result().at("/response/patch").asText();
    api.store(
        io.fabric8.zjsonpatch.JsonPatch.apply(
            Json.parse(new String(Base64.getDecoder().decode(patch), StandardCharsets.UTF_8)),
            object),
        NAMESPACE);
  }

  private Future<JsonNode> review(String path, JsonNode object) {
    return webhooks
        .post(
            path,
            ReviewWriter.requestToCreate(object, NAMESPACE),
            MultiMap.caseInsensitiveMultiMap())
        .map(body -> Json.parse(body.toString()));
  }

  private boolean answers(int managementPort, String path) {
    return await(
        probes
            .request(HttpMethod.GET, managementPort, HOST, path)
            .compose(
                request ->
                    request.send().compose(answer -> answer.body().map(answer.statusCode() == 200)))
            .otherwise(false));
  }

  private static <T> T await(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
