package io.podmuster.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Command;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cluster that someone else started, such as kind's. The tests ruin it, so it must be declared
 * disposable.
 */
public final class OutsideCluster {
  public static final String KUBECONFIG = "PODMUSTER_E2E_KUBECONFIG";
  public static final String DISPOSABLE = "PODMUSTER_E2E_DISPOSABLE";
  static final String HOST = "PODMUSTER_E2E_HOST";

  private OutsideCluster() {}

  /**
   * Access to the cluster that the variables name, if any. It is not contacted before it has been
   * declared.
   */
  public static Optional<Access> connect(Map<String, String> environment) {
    String file = environment.getOrDefault(KUBECONFIG, "");
    if (file.isEmpty()) {
      return Optional.empty();
    }
    JsonNode config =
        Json.parse(kubectl(file, "", "config", "view", "--minify", "--flatten", "--output=json"));
    String context = config.path("current-context").asText();
    if (!context.equals(environment.get(DISPOSABLE))) {
      throw new IllegalStateException(
          "The tests replace CRDs and webhooks, cordon nodes and delete objects. If the cluster of context %s may be ruined, set %s=%s"
              .formatted(context, DISPOSABLE, context));
    }
    // A token, because the kubeconfig may log in by a means that the tests' client lacks.
    kubectl(
        file,
        """
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: podmuster-e2e, namespace: kube-public}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: podmuster-e2e}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: ServiceAccount, name: podmuster-e2e, namespace: kube-public}]
        """,
        "apply",
        "--filename=-");
    JsonNode cluster = config.at("/clusters/0/cluster");
    return Optional.of(
        new Access(
            cluster.path("server").asText(),
            new String(
                Base64.getDecoder().decode(cluster.path("certificate-authority-data").asText()),
                StandardCharsets.US_ASCII),
            kubectl(
                    file,
                    "",
                    "create",
                    "token",
                    "podmuster-e2e",
                    "--namespace=kube-public",
                    "--duration=24h")
                .strip()));
  }

  /**
   * Makes it look like the local one: the test CRDs, and only Nodes on which the tests play the
   * kubelet.
   */
  static void prepare(Api api) {
    new Crds(api).install(Crds.kinds());
    api.list(Kinds.NODE).stream()
        .map(node -> node.at("/metadata/name").asText())
        .filter(name -> !ControlPlane.NODES.contains(name))
        .forEach(name -> api.patch(Kinds.NODE, name, "spec: {unschedulable: true}"));
    ControlPlane.addNodes(api);
  }

  private static String kubectl(String kubeconfig, String input, String... arguments) {
    return Command.run(
            Stream.concat(
                    Stream.of(Command.tool("kubectl"), "--kubeconfig=" + kubeconfig),
                    Stream.of(arguments))
                .toList(),
            Map.of(),
            input)
        .succeeded();
  }
}
