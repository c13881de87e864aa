package io.podmuster.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.certs.CertificateProblem;
import io.podmuster.certs.CertificateProof;
import io.podmuster.certs.ClientTls;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kubeconfig.KubeconfigException;
import io.podmuster.kubeconfig.UserCredentials;
import io.podmuster.offload.LogQuery;
import io.podmuster.offload.LogRelay;
import io.podmuster.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "logs",
    description = "Print the log of an offloaded pod, which kubectl logs cannot reach.",
    sortOptions = false)
final class LogsCommand implements Callable<Integer> {
  /** The server ends a stream sooner. */
  private static final Duration IDLE_LIMIT = Duration.ofHours(5);

  @Parameters(paramLabel = "POD", description = "The pod's name.")
  private String pod = "";

  @Option(
      names = {"-c", "--container"},
      paramLabel = "NAME",
      description = "The container (default: the pod's first).")
  private String container = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Keep printing as the log grows.")
  private boolean follow;

  @Option(
      names = "--tail",
      paramLabel = "LINES",
      description = "Only the last lines (default: all).")
  private int tailLines;

  @Option(names = "--limit-bytes", paramLabel = "BYTES", description = "At most so many bytes.")
  private int limitBytes;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "Podmuster's https:// address (default: its Service, through the API server).")
  private @Nullable URI server;

  @Option(
      names = "--server-ca",
      paramLabel = "FILE",
      description = "The CA that signed the certificate of --server (default: the system's).")
  private String serverCa = "";

  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() throws InterruptedException {
    Settings settings = config.load().settings();
    try (Cluster cluster = target.connect()) {
      LogQuery query =
          new LogQuery(
              target.namespaceOr(cluster),
              pod.replaceFirst("^(pods?|po)/", ""),
              container,
              tailLines == -1 ? 0 : tailLines,
              limitBytes,
              follow);
      checkImpersonated(cluster, query);
      String credentials = credentials(cluster.kubeconfig().login().credentials(), query);
      try (InputStream log =
          server == null
              ? throughApiServer(cluster, settings, query, credentials)
              : directly(server, query, credentials)) {
        print(log);
      }
      return ExitCode.PASSED;
    } catch (IllegalArgumentException | CertificateProblem | KubeconfigException e) {
      throw new CommandException(String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw new CommandException("the log could not be read to its end: " + e, e);
    }
  }

  /** Podmuster sees only who logs in, so the API server is asked about the user acted as. */
  private static void checkImpersonated(Cluster cluster, LogQuery query) {
    String user = cluster.kubeconfig().impersonation().user();
    if (user.isEmpty()) {
      return;
    }
    ObjectNode review = Json.object();
    review
        .putObject("spec")
        .putObject("resourceAttributes")
        .put("verb", "get")
        .put("version", "v1")
        .put("resource", "pods")
        .put("subresource", "log")
        .put("namespace", query.namespace())
        .put("name", query.pod());
    Field answer =
        cluster.request(
            "POST",
            "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
            review,
            Duration.ofSeconds(30));
    if (!answer.get("status", "allowed").isTrue()) {
      throw new CommandException(
          "user \"%s\", whom the kubeconfig's field \"as\" names, may not get pods/log of %s/%s"
              .formatted(user, query.namespace(), query.pod()));
    }
  }

  /**
   * A certificate comes first, as at the API server, and its proof is good for this one log only.
   */
  private static String credentials(UserCredentials user, LogQuery query) {
    if (!user.certificates().isEmpty()) {
      return CertificateProof.SCHEME
          + " "
          + CertificateProof.sign(user.certificates(), user.key(), query.purpose(), Instant.now());
    }
    if (user.token().isEmpty()) {
      throw new CommandException(
          "the kubeconfig's user has neither a token nor a client certificate");
    }
    return "Bearer " + user.token();
  }

  private static InputStream throughApiServer(
      Cluster cluster, Settings settings, LogQuery query, String credentials) {
    String namespace = settings.server().namespace();
    String service = settings.certificates().service();
    try {
      return cluster.stream(
          "/api/v1/namespaces/%s/services/https:%s:443/proxy%s"
              .formatted(namespace, service, query.path()),
          Map.of(LogRelay.HEADER, credentials),
          IDLE_LIMIT);
    } catch (ApiException e) {
      // Only the API server's own errors give a reason.
      boolean unreached =
          e.status().get("reason").isPresent() || e.status().get("message").isAbsent();
      throw unreached
          ? new CommandException(
              "cannot reach Service %s/%s through the API server: %s. See --server"
                  .formatted(namespace, service, e.getMessage()),
              e)
          : e;
    }
  }

  private InputStream directly(URI address, LogQuery query, String credentials)
      throws IOException, InterruptedException {
    if (!"https".equals(address.getScheme())) {
      throw new CommandException(
          "--server must start with https://, since it is sent your credentials");
    }
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .sslContext(ClientTls.read(serverCa, "", "").context())
            .build();
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(address.toString().replaceFirst("/+$", "") + query.path()))
            .header(LogRelay.HEADER, credentials)
            .build();
    HttpResponse<InputStream> response;
    try {
      response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
    } catch (IOException e) {
      throw new CommandException("cannot reach " + address + ": " + e, e);
    }
    if (response.statusCode() == 200) {
      return response.body();
    }
    try (InputStream body = response.body()) {
      boolean isStatus =
          response.headers().firstValue("Content-Type").orElse("").startsWith("application/json");
      Field status = isStatus ? Field.of(Json.mapper().readTree(body)) : Field.ABSENT;
      throw new CommandException(
          status.get("message").textOr(address + " answered " + response.statusCode()));
    }
  }

  private void print(InputStream log) throws IOException {
    PrintWriter out = command.commandLine().getOut();
    Reader reader = new InputStreamReader(log, StandardCharsets.UTF_8);
    char[] buffer = new char[8192];
    for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
      out.write(buffer, 0, count);
      out.flush();
    }
  }
}
