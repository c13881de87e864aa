package io.podmuster.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Threads;
import io.podmuster.e2e.harness.Access;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Json;
import io.podmuster.testing.Command;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Run;
import io.podmuster.testing.Scratch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks the API server who is calling, through Podmuster's client and through kubectl. */
class CredentialsIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  private static final String V1 = "client.authentication.k8s.io/v1";
  private static final String CLUSTER = "server: URL, certificate-authority: ca.crt";
  private static final String PLUGIN =
      "exec: {apiVersion: " + V1 + ", interactiveMode: Never, command: ./plugin}";

  private Path folder;
  private Access admin;

  /** The plugin gives its answers in turn, and then the last one again. */
  @BeforeEach
  void writeFiles() {
    folder = Scratch.folder("credentials");
    admin = e2e.testbed().access();
    write("ca.crt", admin.caPem());
    write("admin.token", admin.token() + "\n");
    e2e.testbed().controlPlane().certificateUser().writeTo(folder);
    write(
            "plugin",
            """
            #!/bin/sh
            cd "$(dirname "$0")"
            echo "$KUBERNETES_EXEC_INFO" >info
            echo "$1|$GREETING|$(cat)" >given
            echo "Opening a browser" >&2
            head -n 1 answers
            [ "$(wc -l <answers)" = 1 ] || { tail -n +2 answers >rest && mv rest answers; }
            """)
        .toFile()
        .setExecutable(true);
    answers(token(admin.token(), null));
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(
      strings = {
        "tokenFile: admin.token",
        "tokenFile: admin.token, token: outdated",
        "client-certificate: tls.crt, client-key: tls.key",
        "client-certificate: tls.crt, client-key: tls.key, tokenFile: admin.token",
        "client-certificate: tls.crt, client-key: tls.key, " + PLUGIN,
        "tokenFile: admin.token, as: nobody",
        "tokenFile: admin.token, as: Zoë 李, as-uid: '7', as-groups: [a, 'b,c'], as-user-extra: {'example.org/a b+%': [d, e]}",
        PLUGIN,
        PLUGIN + ", as: nobody"
      })
  void theUserIsTheOneThatKubectlGets(String user) {
    assertSameUser(kubeconfig(CLUSTER, user));
  }

  @Test
  void aPluginIsToldWhatKubectlTellsIt() {
    Path file =
        kubeconfig(
            CLUSTER
                + ", tls-server-name: localhost, disable-compression: true, extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: [a]}}]",
            "exec: {apiVersion: %s, interactiveMode: IfAvailable, command: sh, args: [%s, 'a b'], env: [{name: GREETING, value: hello}], provideClusterInfo: true}"
                .formatted(V1, folder.resolve("plugin")));
    kubectlWhoAmI(file).succeeded();
    JsonNode fromKubectl = Json.parse(read("info"));
    write("info", "");
    write("given", "");

    Command release = e2e.cli("release", "--dry-run", "--kubeconfig=" + file);

    assertThat(release.succeeded()).contains("0 of 0 gated pods");
    assertThat(release.err()).isEqualTo("Opening a browser\n");
    assertThat(Json.parse(read("info"))).isEqualTo(fromKubectl);
    assertThat(read("given")).isEqualTo("a b|hello|\n");
  }

  @Test
  void aPluginRunsAgainOnlyWhenItsCredentialsExpireOrAreRefused() {
    Identity accepted = e2e.testbed().controlPlane().certificateUser();
    answers(
        certificate(Identity.generate(), null),
        certificate(accepted, "2000-01-01T00:00:00Z"),
        token(admin.token(), "2999-01-01T00:00:00+01:00"),
        token("never-asked-for", null));

    try (Cluster cluster = Cluster.connect(kubeconfig(CLUSTER, PLUGIN), null)) {
      assertThat(List.of(whoAmI(cluster), whoAmI(cluster), whoAmI(cluster)))
          .extracting(user -> user.path("username").asText())
          .containsExactly(accepted.commonName(), "admin", "admin");
    }
  }

  @Test
  void aCertificateOfAnotherClusterIsRefusedAndNotLeftOut() {
    Identity.generate().writeTo(folder);
    Path file = kubeconfig(CLUSTER, "client-certificate: tls.crt, client-key: tls.key");

    assertThat(kubectlWhoAmI(file).err()).contains("Unauthorized");
    assertThatExceptionOfType(ApiException.class)
        .isThrownBy(() -> whoAmI(file))
        .withMessage("Unauthorized");
  }

  /** The API server has a certificate of its own for the last name, which shows that it is sent. */
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "'certificate-authority: ca.crt, tls-server-name: other.example', other.example",
    "'certificate-authority: tls.crt', cannot reach",
    "'tls-server-name: localhost', unable to find valid certification path",
    "'certificate-authority: ca.crt, tls-server-name: apiserver-loopback-client', unable to find valid certification path"
  })
  void aServerThatKubectlDistrustsIsNotCalled(String trust, String message) {
    Path file = kubeconfig("server: URL, " + trust, "tokenFile: admin.token");

    assertThat(kubectlWhoAmI(file).err()).contains("x509");
    assertThatExceptionOfType(ApiException.class)
        .isThrownBy(() -> whoAmI(file))
        .withMessageContaining(message);
  }

  @Test
  void verificationCanBeSkipped() {
    assertSameUser(
        kubeconfig(
            "server: URL, insecure-skip-tls-verify: true, tls-server-name: other.example",
            "tokenFile: admin.token"));
  }

  @Test
  void aProxyAndAServerNameLeadToAHostThatTheCertificateDoesNotName() throws IOException {
    try (ServerSocket proxy = new ServerSocket(0, 4, InetAddress.getLoopbackAddress())) {
      Threads.start("tunnels", () -> tunnelToApiServer(proxy));
      String cluster =
          "server: 'https://api.invalid', certificate-authority: ca.crt, proxy-url: 'http://127.0.0.1:%d'"
              .formatted(proxy.getLocalPort());

      assertSameUser(
          kubeconfig(cluster + ", tls-server-name: localhost", "tokenFile: admin.token"));
      assertThatExceptionOfType(ApiException.class)
          .isThrownBy(() -> whoAmI(kubeconfig(cluster, "tokenFile: admin.token")))
          .withMessageContaining("No subject alternative DNS name matching api.invalid");
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "release --dry-run, User \"nobody\" cannot list",
    "why job/work, User \"nobody\" cannot get",
    "logs work-0, 'user \"nobody\", whom the kubeconfig''s field \"as\" names, may not get pods/log'"
  })
  void aCommandHasNoMoreRightsThanTheUserActedAs(String command, String message) {
    Run run = run(command, kubeconfig(CLUSTER, "tokenFile: admin.token, as: nobody"));

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "release",
        "audit",
        "why job/work",
        "logs work-0",
        "drain",
        "check --cluster src/main/resources/rules/queue.required/good.yaml"
      })
  void aCommandStopsWhenItsPluginFails(String command) {
    Path file = kubeconfig(CLUSTER, PLUGIN.replace("./plugin", "'false'"));

    assertThat(run(command, file))
        .isEqualTo(
            new Run(
                2,
                "",
                "podmuster: cannot use the kubeconfig: user \"ada\" in %s: exec: false failed with exit code 1\n"
                    .formatted(file)));
  }

  @Test
  void theServerDoesNotStartWhenItsPluginFails() {
    Path file = kubeconfig(CLUSTER, PLUGIN.replace("./plugin", "'false'"));

    Command serve =
        e2e.cli(
            "serve",
            "--kubeconfig=" + file,
            "--tls-dir=" + folder,
            "--bind=127.0.0.1",
            "--port=" + Scratch.freePort(),
            "--management-port=" + Scratch.freePort());

    assertThat(serve.exitCode()).isEqualTo(2);
    assertThat(serve.err()).contains("exec: false failed with exit code 1");
  }

  private static Run run(String command, Path kubeconfig) {
    return Run.podmuster((command + " --kubeconfig=" + kubeconfig).split(" "));
  }

  private void assertSameUser(Path kubeconfig) {
    assertThat(whoAmI(kubeconfig))
        .isEqualTo(Json.parse(kubectlWhoAmI(kubeconfig).succeeded()).at("/status/userInfo"));
  }

  private static Command kubectlWhoAmI(Path kubeconfig) {
    return e2e.kubectl("--kubeconfig=" + kubeconfig, "auth", "whoami", "--output=json");
  }

  private static JsonNode whoAmI(Path kubeconfig) {
    try (Cluster cluster = Cluster.connect(kubeconfig, null)) {
      return whoAmI(cluster);
    }
  }

  private static JsonNode whoAmI(Cluster cluster) {
    return cluster
        .request(
            "POST",
            "/apis/authentication.k8s.io/v1/selfsubjectreviews",
            Json.object(),
            Duration.ofSeconds(30))
        .get("status", "userInfo")
        .node();
  }

  /** An HTTP proxy that leads to the API server, whichever host is asked for. */
  private void tunnelToApiServer(ServerSocket proxy) {
    try {
      while (true) {
        Socket caller = proxy.accept();
        Socket server =
            new Socket(InetAddress.getLoopbackAddress(), URI.create(admin.url()).getPort());
        new BufferedReader(
                new InputStreamReader(caller.getInputStream(), StandardCharsets.US_ASCII))
            .lines()
            .takeWhile(line -> !line.isEmpty())
            .forEach(header -> {});
        caller
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
        Threads.start("tunnel", () -> copy(caller, server));
        Threads.start("tunnel", () -> copy(server, caller));
      }
    } catch (IOException closed) {
      // The test has ended.
    }
  }

  private static void copy(Socket from, Socket to) {
    try (to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException closed) {
      // The other direction has ended.
    }
  }

  private static JsonNode token(String token, String expiry) {
    return Json.object().put("token", token).put("expirationTimestamp", expiry);
  }

  private static JsonNode certificate(Identity user, String expiry) {
    return Json.object()
        .put("clientCertificateData", user.certificate())
        .put("clientKeyData", user.key())
        .put("expirationTimestamp", expiry);
  }

  private void answers(JsonNode... statuses) {
    StringBuilder lines = new StringBuilder();
    for (JsonNode status : statuses) {
      JsonNode answer =
          Json.object().put("kind", "ExecCredential").put("apiVersion", V1).set("status", status);
      lines.append(answer).append('\n');
    }
    write("answers", lines.toString());
  }

  private Path kubeconfig(String cluster, String user) {
    return write(
        "config",
        """
        current-context: here
        contexts: [{name: here, context: {cluster: gpus, user: ada, namespace: %s}}]
        clusters: [{name: gpus, cluster: {%s}}]
        users: [{name: ada, user: {%s}}]
        """
            .formatted(e2e.namespace(), cluster.replace("URL", "'" + admin.url() + "'"), user));
  }

  private Path write(String name, String text) {
    return Scratch.write(folder.resolve(name), text);
  }

  private String read(String name) {
    return Scratch.read(folder.resolve(name));
  }
}
