package io.podmuster.e2e.offload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.certs.ClientTls;
import io.podmuster.cluster.Threads;
import io.podmuster.e2e.harness.Access;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Chart;
import io.podmuster.testing.Command;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** {@code podmuster logs} and {@code podmuster drain}. */
class OffloadCommandsIT extends OffloadCase {
  @TestFactory
  Stream<DynamicTest> logs() {
    plainGroup("talk", "hpc", 2);
    plainGroup("followed", "hpc", 1);
    e2e.api()
        .create(plainPod("unsent-yet", 0, "hpc", 2, "containers: [{name: main, image: app:1}]"));
    Identity certificateUser = e2e.testbed().controlPlane().certificateUser();
    e2e.api()
        .create(
            """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
        ---
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: outsider}}
        ---
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: greedy}}
        """);
    e2e.kubectl(
            "create",
            "role",
            "reader",
            "--verb=get",
            "--resource=pods/log",
            "--resource-name=talk-1")
        .succeeded();
    e2e.kubectl(
            "create",
            "rolebinding",
            "reader",
            "--role=reader",
            "--serviceaccount=" + NAMESPACE + ":reader",
            "--serviceaccount=" + NAMESPACE + ":greedy",
            "--user=" + certificateUser.commonName())
        .succeeded();
    awaitRunning("talk");
    return together(
        Map.of(
            "a token whose user may read the log",
            () ->
                assertThat(logs(kubeconfigOf("reader"), "talk-1").succeeded())
                    .startsWith("This pod talk-1/")
                    .endsWith("started\noutput of talk-1/main\n"),
            "a client certificate whose user may read the log",
            () ->
                assertThat(logs(kubeconfigOf(certificateUser), "talk-1", "--tail=1").succeeded())
                    .isEqualTo("output of talk-1/main\n"),
            "an administrator who acts as a user who may read the log",
            () ->
                assertThat(logs(actingAs("reader"), "talk-1", "--tail=1").succeeded())
                    .isEqualTo("output of talk-1/main\n"),
            "a user without the right is told so",
            () -> {
              Command refused = logs(kubeconfigOf("outsider"), "talk-1");
              assertThat(refused.exitCode()).isEqualTo(2);
              assertThat(refused.err())
                  .contains("outsider\" may not get pods/log of offloading/talk-1");
            },
            "following ends with the pod",
            OffloadCommandsIT::follow,
            "one user gets 16 streams, and junk tokens take none",
            OffloadCommandsIT::crowd,
            "the route refuses with a reason",
            OffloadCommandsIT::refusals,
            "any user may reach the route through the API server, and nothing else",
            OffloadCommandsIT::proxy));
  }

  @Test
  void theUninstallHookEmptiesTheSitesAndStopsNewGroups() {
    plainGroup("busy", "hpc", 2);
    plainGroup("done", "hpc", 1);
    awaitRunning("busy");
    SlurmJob done = awaitRunning("done");
    done.setAll(SUCCEEDED);
    awaitPhases("done", "Succeeded");
    JsonNode hook =
        Chart.render(Installation.valuesWith(SETTINGS)).stream()
            .filter(object -> object.at("/metadata/name").asText().equals("podmuster-drain"))
            .findFirst()
            .orElseThrow();
    Api system = e2e.api().in(Installation.NAMESPACE);
    assertThat(system.dryRun(hook.toString()).warnings()).isEmpty();
    String account = hook.at("/spec/template/spec/serviceAccountName").asText();
    String kubeconfig =
        "--kubeconfig=" + e2e.testbed().access().withToken(system.token(account)).writeKubeconfig();
    try {
      String out =
          e2e.cli(
                  Stream.concat(
                          hook.at("/spec/template/spec/containers/0/args")
                              .valueStream()
                              .map(JsonNode::asText),
                          Stream.of(kubeconfig))
                      .toArray(String[]::new))
              .succeeded();

      assertThat(out).contains("Drained.");
      assertThat(records()).isEmpty();
      awaitClosed("busy", "OffloadDrained");
      assertThat(done.isCancelled()).isTrue();
      assertThat(awaitPhases("done", "Succeeded").get(0).at("/metadata/finalizers")).isEmpty();
      plainGroup("next", "hpc", 1);
      e2e.awaitEvent("next-0", "OffloadDraining");
      assertThat(SITE.groupCalls("next")).isEmpty();
    } finally {
      system.delete(Kinds.CONFIG_MAP, "podmuster-offload-drain");
    }
    awaitJob("next");
  }

  private static void follow() {
    SlurmJob job = awaitRunning("followed");
    CompletableFuture<Command> following =
        CompletableFuture.supplyAsync(
            () -> logs(e2e.testbed().kubeconfig(), "followed-0", "-f"),
            task -> Threads.start("follow", task));
    Await.until(
        "the stream",
        () ->
            following.isDone()
                || SITE.calls.stream()
                    .anyMatch(
                        call ->
                            call.body().at("/Opts/Follow").asBoolean()
                                && call.body().path("PodName").asText().equals("followed-0")));
    job.setAll(SUCCEEDED);
    assertThat(following.join().succeeded())
        .endsWith("started\noutput of followed-0/main\nended\n");
  }

  private static void crowd() {
    HttpClient client =
        HttpClient.newBuilder()
            .sslContext(new ClientTls(e2e.podmuster().caBundle(), "", "").context())
            .build();
    Function<String, CompletableFuture<HttpResponse<InputStream>>> follow =
        token ->
            client.sendAsync(
                HttpRequest.newBuilder(
                        URI.create(address() + "/logs/" + NAMESPACE + "/talk-1?follow=true"))
                    .version(HttpClient.Version.HTTP_1_1)
                    .header("Authorization", "Bearer " + token)
                    .build(),
                HttpResponse.BodyHandlers.ofInputStream());
    String greedy = e2e.api().token("greedy");
    List<HttpResponse<InputStream>> streams =
        IntStream.range(0, 17).mapToObj(i -> follow.apply(greedy).join()).toList();
    List<CompletableFuture<HttpResponse<InputStream>>> junk =
        IntStream.range(0, 40).mapToObj(i -> follow.apply("junk-" + i)).toList();

    assertThat(logs(kubeconfigOf("reader"), "talk-1").succeeded()).contains("output of talk-1");

    assertThat(junk).extracting(answer -> answer.join().statusCode()).containsOnly(401);
    assertThat(streams.subList(0, 16)).extracting(HttpResponse::statusCode).containsOnly(200);
    assertThat(streams.get(16).statusCode()).isEqualTo(429);
    streams.forEach(stream -> close(stream.body()));
    close(
        Await.until(
                "a stream to be free again",
                () -> follow.apply(greedy).join(),
                answer -> answer.statusCode() == 200)
            .body());
  }

  private static void close(InputStream stream) {
    try {
      stream.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void refusals() {
    String admin = e2e.testbed().access().token();
    assertThat(route("not-a-token", "talk-1").code()).isEqualTo(401);
    assertThat(route(e2e.api().token("reader"), "talk-0").code()).isEqualTo(403);
    assertThat(route(e2e.api().token("reader"), "no-such-pod").code()).isEqualTo(403);
    assertThat(route(admin, "no-such-pod").code()).isEqualTo(404);
    assertThat(route(admin, "unsent-yet-0").message())
        .isEqualTo("pod unsent-yet-0 has not been sent yet; its Events say why");
    assertThat(route(admin, "talk-1?container=side").message())
        .isEqualTo("pod talk-1 has no container side, only main");
    assertThat(route(admin, "talk-1?tailLines=1&limitBytes=1").code()).isEqualTo(400);
  }

  /** The proxy forwards only to pods with an address, which a cluster without kubelets lacks. */
  private static void proxy() {
    Command passed =
        e2e.cli("logs", "talk-1", "-n", NAMESPACE, "--kubeconfig=" + kubeconfigOf("outsider"));
    assertThat(passed.err())
        .contains("cannot reach Service podmuster-system/podmuster through the API server")
        .doesNotContain("forbidden");
    Api user = e2e.api().as("someone", "system:authenticated");
    String services = "/api/v1/namespaces/" + Installation.NAMESPACE + "/services/";
    assertThat(
            user.request(
                    "POST", services + "https:podmuster:443/proxy/mutate", "application/json", "{}")
                .code())
        .isEqualTo(403);
    assertThat(user.request("GET", services + "podmuster:8080/proxy/metrics").code())
        .isEqualTo(403);
  }

  private static Answer route(String token, String podAndQuery) {
    return new Api(new Access(address(), e2e.podmuster().caBundle(), token))
        .request("GET", "/logs/" + NAMESPACE + "/" + podAndQuery);
  }

  private static Command logs(Path kubeconfig, String... arguments) {
    Stream<String> common =
        Stream.of(
            "logs",
            "-n",
            NAMESPACE,
            "--kubeconfig=" + kubeconfig,
            "--server=" + address(),
            "--server-ca=" + e2e.podmuster().tlsDir().resolve("tls.crt"));
    return e2e.cli(Stream.concat(common, Stream.of(arguments)).toArray(String[]::new));
  }

  private static String address() {
    return "https://127.0.0.1:" + e2e.podmuster().replica().port();
  }

  private static Path kubeconfigOf(String serviceAccount) {
    return e2e.testbed().access().withToken(e2e.api().token(serviceAccount)).writeKubeconfig();
  }

  private static Path actingAs(String serviceAccount) {
    Path file = e2e.testbed().access().writeKubeconfig();
    String as = "as: 'system:serviceaccount:%s:%s', ".formatted(NAMESPACE, serviceAccount);
    return Scratch.write(file, Scratch.read(file).replace("token: ", as + "token: "));
  }

  private static Path kubeconfigOf(Identity user) {
    Path file = e2e.testbed().access().withToken("").writeKubeconfig();
    return Scratch.write(
        file,
        Scratch.read(file)
            .replace(
                "token: \"\"",
                "client-certificate-data: %s, client-key-data: %s"
                    .formatted(base64(user.certificate()), base64(user.key()))));
  }
}
