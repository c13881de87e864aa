package io.podmuster.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Crds;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Scratch;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One project's own manifests, fitted to a cluster without kubelets: nothing that runs pods is
 * applied, and its webhook Service is an ExternalName that leads to a loopback port.
 */
final class Install {
  private static final Set<String> APPLIED =
      Set.of(
          "CustomResourceDefinition",
          "ServiceAccount",
          "Role",
          "RoleBinding",
          "ClusterRole",
          "ClusterRoleBinding",
          "ConfigMap",
          "Secret",
          "MutatingWebhookConfiguration",
          "ValidatingWebhookConfiguration");

  /** The MPI operator has a CRD of the same name. */
  static final String MPI_JOBS = "mpijobs.kubeflow.org";

  private final Project project;
  private final List<Field> objects;
  private final List<Field> deferred;
  private final int webhookPort = Scratch.freePort();
  private final Path temporary = Scratch.folder("peer");
  private final Path certificates =
      Scratch.folder(temporary.resolve("k8s-webhook-server/serving-certs"));

  Install(Peers peers, Project project) {
    this.project = project;
    List<Field> shipped = peers.manifests(project);
    // The training operator runs in a network namespace, where no webhook call reaches it.
    deferred =
        Lists.filter(
            shipped,
            object ->
                project == Project.TRAINING_OPERATOR
                    && (Meta.name(object).equals(MPI_JOBS) || object.get("webhooks").isPresent()));
    objects = Lists.filter(shipped, object -> !deferred.contains(object));
  }

  void replaceMpiJobs(Api api) {
    api.delete(Crds.CRD, MPI_JOBS);
    Await.until("the old MPIJob to go", () -> !api.exists(Crds.CRD, MPI_JOBS));
    deferred.stream()
        .filter(object -> Meta.name(object).equals(MPI_JOBS))
        .forEach(crd -> api.tryApply(crd.node()).succeeded());
    Await.until("CRD " + MPI_JOBS, () -> isEstablished(api.get(Crds.CRD, MPI_JOBS)));
  }

  /** KAI's chart brings its default queues and priority classes. */
  void applyAll(Api api, String kind) {
    ofKind(kind).forEach(object -> api.tryApply(object.node()).succeeded());
  }

  void apply(Api admin) {
    Api api = admin.in(project.namespace).createNamespace();
    ofKind("Namespace")
        .map(Meta::name)
        .filter(name -> !admin.exists(Kinds.NAMESPACE, name))
        .forEach(name -> admin.in(name).createNamespace());
    ofKind("MutatingWebhookConfiguration")
        .findFirst()
        .ifPresent(webhooks -> redirectWebhooks(api, webhooks));
    objects.stream()
        .filter(object -> APPLIED.contains(object.get("kind").text()))
        .forEach(object -> api.tryApply(object.node()).succeeded());
    ofKind("CustomResourceDefinition")
        .map(Meta::name)
        .forEach(crd -> Await.until("CRD " + crd, () -> isEstablished(api.get(Crds.CRD, crd))));
  }

  int webhookPort() {
    return webhookPort;
  }

  /** The TMPDIR of its programs. */
  Path temporary() {
    return temporary;
  }

  /** Holds the webhook server's tls.crt and tls.key. */
  Path certificates() {
    return certificates;
  }

  /** A configuration file that upstream ships in a ConfigMap. */
  ObjectNode configuration(String file) {
    return ofKind("ConfigMap")
        .map(configMap -> configMap.get("data").key(file))
        .filter(Field::isPresent)
        .map(text -> Fixtures.tree(text.text()))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(project.folder() + " ships no " + file));
  }

  /** One of the arguments that upstream's Deployments pass, by its start. */
  String argument(String prefix) {
    return ofKind("Deployment")
        .flatMap(deployment -> deployment.node().findValues("args").stream())
        .flatMap(JsonNode::valueStream)
        .map(JsonNode::asText)
        .filter(argument -> argument.startsWith(prefix))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(project.folder() + " passes no " + prefix));
  }

  private void redirectWebhooks(Api api, Field webhooks) {
    String service = webhooks.node().findPath("service").path("name").asText();
    api.apply(
        "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: ExternalName, externalName: localhost}}"
            .formatted(service));
    Identity identity = Identity.forService(service, project.namespace);
    identity.writeTo(certificates);
    String bundle =
        Base64.getEncoder()
            .encodeToString(identity.certificate().getBytes(StandardCharsets.US_ASCII));
    for (Field object : objects) {
      // A busy machine must not turn a slow answer into a failed call.
      object
          .get("webhooks")
          .items()
          .forEach(webhook -> ((ObjectNode) webhook.node()).put("timeoutSeconds", 30));
      Stream.concat(
              object.get("webhooks").items().stream(),
              Stream.of(object.get("spec", "conversion", "webhook")))
          .map(webhook -> webhook.get("clientConfig"))
          .filter(Field::isPresent)
          .forEach(
              client ->
                  ((ObjectNode) client.node())
                      .put("caBundle", bundle)
                      .withObjectProperty("service")
                      .put("name", service)
                      .put("namespace", project.namespace)
                      .put("port", webhookPort));
    }
  }

  private Stream<Field> ofKind(String kind) {
    return objects.stream().filter(object -> object.get("kind").is(kind));
  }

  private static boolean isEstablished(JsonNode crd) {
    return crd.at("/status/conditions")
        .valueStream()
        .map(Field::of)
        .anyMatch(
            condition ->
                condition.get("type").is("Established") && condition.get("status").is("True"));
  }
}
