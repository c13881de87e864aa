package io.podmuster.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.sun.net.httpserver.HttpServer;
import io.podmuster.testing.Identity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused, and which files count. {@code CredentialsIT} compares the rest with kubectl. */
class KubeconfigTest {
  private static final String SERVER = "server: 'https://api.example:6443'";
  private static final String V1 = "apiVersion: client.authentication.k8s.io/v1";
  private static final Map<String, String> IN_POD =
      Map.of(
          "KUBERNETES_SERVICE_HOST",
          "fd00::1",
          "KUBERNETES_SERVICE_PORT",
          "443",
          "HOME",
          "/nonexistent");

  @TempDir Path folder;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~                                       | has no token, tokenFile, client-certificate, exec or auth-provider
          tokenfile: a                             | has no token, tokenFile
          token: ' '                               | token: gives no token
          token: 'a s3cret'                        | token: gives no token
          token: [s3cret]                          | token: must be a string
          tokenFile: absent                        | tokenFile: cannot read
          tokenFile: absent, token: s3cret         | tokenFile: cannot read
          tokenFile: /dev/null                     | tokenFile: /dev/null is empty
          username: a, password: s3cret            | username: an API server ignores basic authentication
          client-certificate-data: YQ==            | client-key: is needed
          client-certificate-data: '?'             | client-certificate-data: is not base64
          client-certificate-data: "\\n"           | client-certificate-data: is empty
          client-certificate: absent               | client-certificate: cannot read
          client-certificate-data: YQ==, client-key-data: YQ==  | client-certificate: gives no readable PEM
          client-certificate-data: YQ==, client-certificate: a  | client-certificate-data: cannot be set together
          token: a, as: 1000                       | as: must be a string
          token: a, as: no                         | as: must be a string
          token: a, as: ' '                        | as: must name a user
          token: a, as: "a\\nb"                    | as: holds a control character
          token: a, as-groups: [b]                 | as: must name a user when
          token: a, as-uid: b                      | as: must name a user when
          token: a, as-user-extra: {b: [c]}        | as: must name a user when
          token: a, as: b, as-groups: c            | as-groups: must be a list
          token: a, as: b, as-user-extra: [c]      | as-user-extra: must be a map
          token: a, as: b, as-user-extra: {c: d}   | as-user-extra.c: must be a list
          auth-provider: {name: gcp}               | auth-provider.name: only oidc
          auth-provider: {name: oidc, config: {}}  | auth-provider.config.id-token: gives no token
          auth-provider: {name: oidc}, exec: {}    | exec: cannot be set together with auth-provider
          exec: {command: a}                       | exec.apiVersion: must be
          exec: {V1, interactiveMode: Never}       | exec.command: is not set
          exec: {V1, command: a}                   | exec.interactiveMode: must be Never
          exec: {V1, command: a, interactiveMode: Never, env: [{value: s3cret}]}      | exec.env[0]: is not a variable
          exec: {V1, command: ./absent, interactiveMode: Never, installHint: Get it.} | absent. Get it.
          """)
  void aUserThatCannotBeHonouredIsNamed(String user, String message) throws IOException {
    assertRefused(write("config", config(SERVER, user.replace("V1", V1))), message);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          status: {token: s3cret} | exit 3  | sh failed with exit code 3
          status: {token: s3cret} | yes     | the plugin printed more than 1 MiB
          status: {token: s3cret  | true    | the plugin printed no ExecCredential
          spec: {}                | true    | the plugin must give a token, or a certificate with its key
          status: {token: s3cret, clientKeyData: a}            | true | the plugin must give a token, or a certificate
          status: {clientCertificateData: a, clientKeyData: a} | true | exec: gives no readable PEM certificate
          status: {token: s3cret, expirationTimestamp: soon}   | true | the plugin's expirationTimestamp
          """)
  void aPluginThatFailsIsNamed(String answer, String then, String message) throws IOException {
    String script = "echo \"{kind: ExecCredential, %s, %s}\"; %s".formatted(V1, answer, then);
    String user =
        "exec: {%s, interactiveMode: Never, command: sh, args: [-c, '%s']}".formatted(V1, script);

    assertRefused(write("config", config(SERVER, user)), message);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~                                       | server: must be an address
          server: 'ftp://a'                        | server: must be an address
          server: 'https://a:s3cret@b'             | server: must be an address
          server: 'http://api.example'             | server: must start with https://
          server: a, proxy-url: 'https://b:s3cret@c'  | proxy-url: must be an http:// or socks5:// address
          server: a, tls-server-name: 'b:6443'        | tls-server-name: must be a host name
          server: a, certificate-authority: absent    | certificate-authority: cannot read
          server: a, certificate-authority-data: YQ== | certificate-authority: holds no readable PEM
          server: a, insecure-skip-tls-verify: 'true' | insecure-skip-tls-verify: must be true or false
          server: a, insecure-skip-tls-verify: true, certificate-authority-data: YQ== | insecure-skip-tls-verify: cannot be set together
          """)
  void aClusterThatCannotBeHonouredIsNamed(String cluster, String message) throws IOException {
    assertRefused(write("config", config(cluster, "token: s3cret")), message);
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          current-context: here | current-context: gone | it has no context "gone"
          current-context: here | ~~                    | it has no current-context
          user: ada}            | user: gone}           | user: there is no user "gone"
          ~, user: ada}~        | }                     | user: is not set
          cluster: gpus,        | cluster: gone,        | cluster: there is no cluster "gone"
          users: [              | users: [{name: ada},  | users: holds "ada" twice
          s3cret}}]             | s3cret}}              | is not valid YAML, near line
          """)
  void aBrokenFileNeverFallsBackToThePod(String from, String to, String message)
      throws IOException {
    Path file = write("config", config(SERVER, "token: s3cret").replace(from, to));
    Map<String, String> environment =
        Map.of("KUBECONFIG", file.toString(), "KUBERNETES_SERVICE_HOST", "a");

    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> Kubeconfig.load(null, "", environment, serviceAccount()))
        .withMessageContaining(message)
        .withMessageNotContaining("s3cret");
  }

  @Test
  void theFirstFileToHoldANameWinsAndItsPathsStartThere() throws IOException {
    write("one/token", "first\n");
    Path first = write("one/config", "users: [{name: ada, user: {tokenFile: token}}]");
    Path second = write("two/config", config(SERVER, "token: second, as: somebody"));
    String list =
        String.join(
            ":",
            "/nonexistent",
            "",
            write("empty", "").toString(),
            first.toString(),
            second.toString());

    Kubeconfig loaded = Kubeconfig.load(null, "", Map.of("KUBECONFIG", list), folder);

    assertThat(loaded.login().credentials().token()).isEqualTo("first");
    assertThat(loaded.impersonation().headers()).isEmpty();
    assertThat(loaded.namespace()).isEqualTo("default");
  }

  @Test
  void aPodUsesItsServiceAccountAndReadsARefusedTokenAgain() throws IOException {
    Kubeconfig loaded = Kubeconfig.load(null, "", IN_POD, serviceAccount());
    UserCredentials first = loaded.login().credentials();
    write("account/token", "renewed");
    loaded.login().refused(first);

    assertThat(loaded.server().url()).isEqualTo("https://[fd00::1]:443");
    assertThat(loaded.namespace()).isEqualTo("team");
    assertThat(first.token()).isEqualTo("mounted");
    assertThat(first.goodUntil()).isBefore(Instant.now().plusSeconds(61));
    assertThat(loaded.login().credentials().token()).isEqualTo("renewed");
  }

  @Test
  void aPodsAccountNeverStandsInForWhatTheUserChose() throws IOException {
    Path account = serviceAccount();
    Path empty = write("empty", "");

    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> Kubeconfig.load(empty, "", IN_POD, account));
    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> Kubeconfig.load(null, "gone", IN_POD, account))
        .withMessage("it has no context \"gone\"");
  }

  @Test
  void aPodWithoutATokenStops() throws IOException {
    Path account = serviceAccount();
    Files.delete(account.resolve("token"));

    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(() -> Kubeconfig.load(null, "", IN_POD, account).login().credentials())
        .withMessageContainingAll("the pod's ServiceAccount", "cannot read");
  }

  @ParameterizedTest(name = "{0} with NO_PROXY={1}")
  @CsvSource({
    "api.example, '', true",
    "localhost, '', false",
    "'[::1]', '', false",
    "api.example, *, false",
    "api.example, 'other, example', false",
    "api.example, *.example, false",
    "api.example, .api.example, true",
    "api.example, i.example, true",
    "api.example, api.example:6443, false",
    "api.example, api.example:443, true",
    "10.1.2.3, 10.0.0.0/8, false",
    "10.1.2.3, 'example,10.1.2.4,fd00::/8,10.0.0.0/99', true",
    "'[fd00::1]', fd00::/8, false"
  })
  void theVariablesChooseAProxyAsInGo(String host, String exceptions, boolean proxied)
      throws IOException {
    Path file = write("config", config("server: 'https://" + host + ":6443'", "token: a"));
    Map<String, String> environment =
        Map.of("https_proxy", "proxy.example:3128", "NO_PROXY", exceptions);

    assertThat(
            Kubeconfig.load(file, "", environment, folder)
                .server()
                .proxy()
                .map(URI::toString)
                .orElse(""))
        .isEqualTo(proxied ? "http://proxy.example:3128" : "");
  }

  /** The issuer is a stand-in, which answers discovery and the token request alike. */
  @Test
  void anExpiredOidcTokenIsRenewedAndStored() throws IOException {
    HttpServer issuer = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    String url = "http://127.0.0.1:" + issuer.getAddress().getPort();
    String renewed = idToken(Instant.now().plusSeconds(600));
    byte[] answer =
        "{\"token_endpoint\": \"%s/token\", \"id_token\": \"%s\", \"refresh_token\": \"next\"}"
            .formatted(url, renewed)
            .getBytes(StandardCharsets.UTF_8);
    issuer.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, answer.length);
          exchange.getResponseBody().write(answer);
          exchange.close();
        });
    String user =
        "auth-provider: {name: oidc, config: {idp-issuer-url: '%s', client-id: a, id-token: %s, refresh-token: spent}}"
            .formatted(url, idToken(Instant.EPOCH));
    Path file = write("config", "apiVersion: v1\nkind: Config\n" + config(SERVER, user));
    issuer.start();
    try {
      assertThat(Kubeconfig.load(file, "", Map.of(), folder).login().credentials().token())
          .isEqualTo(renewed);
    } finally {
      issuer.stop(0);
    }

    assertThat(file).content().contains("next").doesNotContain("spent");
    assertThat(Kubeconfig.load(file, "", Map.of(), folder).login().credentials().token())
        .isEqualTo(renewed);
  }

  private static String idToken(Instant expiry) {
    byte[] claims = ("{\"exp\":" + expiry.getEpochSecond() + "}").getBytes(StandardCharsets.UTF_8);
    return "a." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".b";
  }

  private void assertRefused(Path file, String message) {
    assertThatExceptionOfType(KubeconfigException.class)
        .isThrownBy(
            () -> {
              Login login = Kubeconfig.load(file, "", Map.of(), folder).login();
              login.keyManagers(login.credentials());
            })
        .withMessageContainingAll(" in " + file + ": ", message)
        .withMessageNotContaining("s3cret");
  }

  private Path serviceAccount() throws IOException {
    write("account/ca.crt", Identity.generate().certificate());
    write("account/namespace", "team");
    return write("account/token", "mounted").getParent();
  }

  private static String config(String cluster, String user) {
    return """
        current-context: here
        contexts: [{name: here, context: {cluster: gpus, user: ada}}]
        clusters: [{name: gpus, cluster: {%s}}]
        users: [{name: ada, user: {%s}}]
        """
        .formatted(cluster, user);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }
}
