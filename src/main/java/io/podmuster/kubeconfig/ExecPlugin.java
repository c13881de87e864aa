package io.podmuster.kubeconfig;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Documents;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;

/** Runs a credential plugin as client-go's {@code plugin/pkg/client/auth/exec} does. */
final class ExecPlugin {
  private static final String V1 = "client.authentication.k8s.io/v1";
  private static final String V1BETA1 = V1 + "beta1";

  /** A certificate chain with its key takes some 10 kB. */
  private static final int MOST_BYTES = 1 << 20;

  private final KubeconfigField exec;
  private final ApiServer server;
  private final String apiVersion;

  ExecPlugin(KubeconfigField exec, ApiServer server) {
    this.exec = exec;
    this.server = server;
    this.apiVersion = exec.get("apiVersion").text();
    if (!apiVersion.equals(V1) && !apiVersion.equals(V1BETA1)) {
      throw exec.get("apiVersion").problem("must be " + V1 + " or " + V1BETA1);
    }
  }

  UserCredentials run() {
    Field answer =
        Documents.parse(output()).readable().stream()
            .findFirst()
            .map(Document::root)
            .orElse(Field.ABSENT);
    if (!answer.get("kind").is("ExecCredential") || !answer.get("apiVersion").is(apiVersion)) {
      throw exec.problem("the plugin printed no ExecCredential of " + apiVersion);
    }
    Field status = answer.get("status");
    String token = status.get("token").text();
    String certificates = status.get("clientCertificateData").text();
    String key = status.get("clientKeyData").text();
    if (certificates.isEmpty() != key.isEmpty() || (token.isEmpty() && key.isEmpty())) {
      throw exec.problem("the plugin must give a token, or a certificate with its key");
    }
    return new UserCredentials(
        token.isEmpty() ? "" : Login.checkedToken(token, exec),
        certificates,
        key,
        expiry(status.get("expirationTimestamp")));
  }

  private Instant expiry(Field timestamp) {
    try {
      return timestamp.isAbsent()
          ? Instant.MAX
          : OffsetDateTime.parse(timestamp.text()).toInstant();
    } catch (DateTimeParseException e) {
      throw exec.problem("the plugin's expirationTimestamp is not an RFC 3339 time");
    }
  }

  private String output() {
    Process process = start();
    try (InputStream out = process.getInputStream()) {
      process.getOutputStream().close();
      byte[] bytes = out.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw exec.problem("the plugin printed more than 1 MiB");
      }
      if (process.waitFor() != 0) {
        throw exec.problem(program() + " failed with exit code " + process.exitValue());
      }
      return new String(bytes, StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw exec.problem("cannot read what " + program() + " printed");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw exec.problem("interrupted while waiting for " + program());
    } finally {
      process.destroy();
    }
  }

  private Process start() {
    List<String> command = new ArrayList<>(List.of(program()));
    exec.get("args").items().forEach(argument -> command.add(argument.text()));
    boolean interactive = isInteractive();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE)
            .redirectError(Redirect.INHERIT);
    for (KubeconfigField variable : exec.get("env").items()) {
      String name = variable.get("name").text();
      String value = variable.get("value").text();
      if (name.isEmpty() || name.contains("=") || (name + value).contains("\0")) {
        throw variable.problem("is not a variable's name and value");
      }
      builder.environment().put(name, value);
    }
    builder.environment().put("KUBERNETES_EXEC_INFO", request(interactive).toString());
    try {
      return builder.start();
    } catch (IOException e) {
      String hint = exec.get("installHint").text().strip().replaceAll("\\s+", " ");
      throw exec.get("command")
          .problem("cannot run " + program() + (hint.isEmpty() ? "" : ". " + hint));
    }
  }

  /** A bare name is looked up in PATH. */
  private String program() {
    KubeconfigField command = exec.get("command");
    if (!command.isSet()) {
      throw command.problem("is not set");
    }
    return command.text().contains(File.separator)
        ? command.path().normalize().toString()
        : command.text();
  }

  private boolean isInteractive() {
    KubeconfigField mode = exec.get("interactiveMode");
    String chosen = mode.isSet() || apiVersion.equals(V1) ? mode.text() : "IfAvailable";
    if (!List.of("Never", "IfAvailable", "Always").contains(chosen)) {
      throw mode.problem("must be Never, IfAvailable or Always");
    }
    boolean interactive = !chosen.equals("Never") && StandardStreams.isTerminal(0);
    if (chosen.equals("Always") && !interactive) {
      throw mode.problem("is Always, but standard input is not a terminal");
    }
    return interactive;
  }

  private ObjectNode request(boolean interactive) {
    ObjectNode request = Json.object().put("kind", "ExecCredential").put("apiVersion", apiVersion);
    ObjectNode spec = request.putObject("spec");
    if (exec.get("provideClusterInfo").isTrue()) {
      spec.set("cluster", server.describeToPlugin());
    }
    spec.put("interactive", interactive);
    return request;
  }
}
