package io.podmuster.kubeconfig;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One context of a kubeconfig, understood as client-go's {@code tools/clientcmd} understands it.
 * Whatever cannot be honoured throws {@link KubeconfigException}.
 *
 * <p>fabric8's own reader drops impersonation, {@code tokenFile} and {@code tls-server-name}, and
 * goes on anonymously when a credential plugin fails.
 */
public record Kubeconfig(
    ApiServer server, Login login, Impersonation impersonation, String namespace) {
  private static final Path SERVICE_ACCOUNT =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  /** From the given file, else KUBECONFIG, ~/.kube/config or the pod's ServiceAccount. */
  public static Kubeconfig load(@Nullable Path file, @Nullable String context) {
    return load(file, context == null ? "" : context, System.getenv(), SERVICE_ACCOUNT);
  }

  static Kubeconfig load(
      @Nullable Path file,
      String contextName,
      Map<String, String> environment,
      Path serviceAccount) {
    KubeconfigFiles files = KubeconfigFiles.find(file, environment);
    boolean nothingChosen = file == null && contextName.isEmpty() && !files.holdAContext();
    if (nothingChosen && !environment.getOrDefault("KUBERNETES_SERVICE_HOST", "").isEmpty()) {
      return inCluster(environment, serviceAccount);
    }
    String name = contextName.isEmpty() ? files.currentContext().orElse("") : contextName;
    if (name.isEmpty()) {
      throw new KubeconfigException(
          files.holdAContext()
              ? "it has no current-context; pass --context"
              : "none with a current context was found; pass --kubeconfig or set KUBECONFIG");
    }
    KubeconfigField context =
        files
            .named("context", name)
            .orElseThrow(() -> new KubeconfigException("it has no context \"" + name + "\""));
    ApiServer server = new ApiServer(referenced(files, context, "cluster"), environment);
    // kubectl proxy logs in for its callers, whose contexts need no user.
    KubeconfigField user =
        server.isPlainHttp() && !context.get("user").isSet()
            ? context.get("user")
            : referenced(files, context, "user");
    String namespace = context.get("namespace").text();
    return new Kubeconfig(
        server,
        Login.of(context.get("user").text(), user, server),
        Impersonation.of(user),
        namespace.isEmpty() ? "default" : namespace);
  }

  private static KubeconfigField referenced(
      KubeconfigFiles files, KubeconfigField context, String section) {
    KubeconfigField reference = context.get(section);
    String name = reference.text();
    return files
        .named(section, name)
        .orElseThrow(
            () ->
                reference.problem(
                    name.isEmpty()
                        ? "is not set"
                        : "there is no " + section + " \"" + name + "\""));
  }

  private static Kubeconfig inCluster(Map<String, String> environment, Path folder) {
    String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
    String port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443");
    ObjectNode fields =
        Json.object()
            .put("server", "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port)
            .put("certificate-authority", folder.resolve("ca.crt").toString())
            .put("tokenFile", folder.resolve("token").toString())
            .put("namespace", folder.resolve("namespace").toString());
    KubeconfigField account =
        new KubeconfigField(folder, "the pod's ServiceAccount", Field.of(fields));
    ApiServer server = new ApiServer(account, environment);
    String namespace = environment.getOrDefault("POD_NAMESPACE", "");
    if (namespace.isEmpty()) {
      KubeconfigField stored = account.get("namespace");
      namespace = Files.exists(stored.path()) ? stored.readFile().strip() : "default";
    }
    return new Kubeconfig(
        server, Login.of("", account, server), Impersonation.of(account), namespace);
  }
}
