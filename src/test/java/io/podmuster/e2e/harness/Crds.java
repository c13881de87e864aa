package io.podmuster.e2e.harness;

import static io.podmuster.testing.Known.REGISTRY;

import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.WorkloadKind;
import io.podmuster.schedulers.koordinator.Koordinator;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.Await;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Schemaless CRDs for every kind that Podmuster knows and Kubernetes 1.34 does not serve. No
 * operator or webhook is behind them. The native PodGroup and Workload are such stand-ins too.
 */
public final class Crds {
  public static final Kind CRD =
      Kind.clusterScoped(
          "apiextensions.k8s.io", "CustomResourceDefinition", "customresourcedefinitions", "v1");

  private static final Set<String> BUILT_IN =
      Set.of(
          "",
          "apps",
          "batch",
          "coordination.k8s.io",
          "node.k8s.io",
          "storage.k8s.io",
          "resource.k8s.io",
          "admissionregistration.k8s.io",
          "authentication.k8s.io",
          "authorization.k8s.io",
          "events.k8s.io");

  private final Api api;

  Crds(Api api) {
    this.api = api;
  }

  public static List<Kind> kinds() {
    return REGISTRY.kinds().stream()
        .filter(kind -> !BUILT_IN.contains(kind.group()) && !kind.equals(Kinds.PRIORITY_CLASS))
        // This one would tell Podmuster that it runs on GKE Autopilot, where nodes can appear.
        .filter(kind -> !kind.group().equals("auto.gke.io"))
        // Two operators have a CRD of the same name for their MPIJobs, and a cluster holds only
        // one.
        .filter(
            kind ->
                kind.equals(Kubeflow.MPI_JOB)
                    || !kind.resource().equals(Kubeflow.MPI_JOB.resource()))
        .toList();
  }

  void install(List<Kind> kinds) {
    kinds.forEach(kind -> api.apply(definition(kind, kind.versions())));
    kinds.forEach(kind -> awaitServed(kind, kind.versions()));
  }

  /**
   * Installs the kind in every version that Podmuster knows, which also undoes the two methods
   * below.
   */
  public void install(Kind kind) {
    install(List.of(kind));
  }

  public void serveOnly(Kind kind, String version) {
    api.apply(definition(kind, List.of(version)));
    awaitServed(kind, List.of(version));
  }

  public void uninstall(Kind kind) {
    api.delete(CRD, kind.resource());
    Await.until("the removal of " + kind.resource(), () -> !api.exists(CRD, kind.resource()));
    awaitServed(kind, List.of());
  }

  private void awaitServed(Kind kind, List<String> served) {
    Await.until(
        kind.resource() + " in " + served,
        () ->
            kind.versions().stream()
                .allMatch(
                    version ->
                        served.contains(version)
                            == api.request("GET", "/apis/" + kind.apiVersion(version))
                                .body()
                                .findValuesAsText("name")
                                .contains(kind.plural())));
  }

  private static String definition(Kind kind, List<String> served) {
    // Volcano's and Koordinator's PodGroups keep their status in the main resource.
    String subresources =
        (kind.equals(Volcano.POD_GROUP) || kind.equals(Koordinator.POD_GROUP) ? "" : "status: {}")
            + REGISTRY
                .findDefinition(kind)
                .flatMap(WorkloadKind::scalePath)
                .map(
                    path ->
                        ", scale: {specReplicasPath: %s, statusReplicasPath: .status.replicas}"
                            .formatted(path.toString().replace('/', '.')))
                .orElse("");
    String versions =
        kind.versions().stream()
            .map(
                version ->
                    "{name: %s, served: %s, storage: %s, subresources: {%s}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}"
                        .formatted(
                            version,
                            served.contains(version),
                            version.equals(kind.versions().get(0)),
                            subresources))
            .collect(Collectors.joining(", "));
    return """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: %s
          annotations: {api-approved.kubernetes.io: "unapproved, a stand-in for tests"}
        spec: {group: %s, scope: %s, names: {kind: %s, plural: %s}, versions: [%s]}
        """
        .formatted(
            kind.resource(),
            kind.group(),
            kind.namespaced() ? "Namespaced" : "Cluster",
            kind.name(),
            kind.plural(),
            versions);
  }
}
