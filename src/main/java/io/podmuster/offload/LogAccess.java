package io.podmuster.offload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.certs.CertificateProblem;
import io.podmuster.certs.CertificateProof;
import io.podmuster.cluster.Cluster;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import java.time.Clock;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;

/** Lets through exactly those whom the API server would give the pod's logs. */
final class LogAccess {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Cluster cluster;
  private final Clock clock;

  LogAccess(Cluster cluster, Clock clock) {
    this.cluster = cluster;
    this.clock = clock;
  }

  /** Throws {@link LogRefusal} unless the user may read the log. */
  void authorize(ObjectNode user, LogQuery query) {
    ObjectNode spec = user.deepCopy();
    spec.putObject("resourceAttributes")
        .put("verb", "get")
        .put("version", "v1")
        .put("resource", "pods")
        .put("subresource", "log")
        .put("namespace", query.namespace())
        .put("name", query.pod());
    if (!review("authorization", "SubjectAccessReview", spec).get("allowed").isTrue()) {
      throw new LogRefusal(
          403,
          "user \"%s\" may not get pods/log of %s/%s"
              .formatted(spec.path("user").asText(), query.namespace(), query.pod()));
    }
  }

  /**
   * Throws {@link LogRefusal} at once if there are no credentials. The result calls the API server,
   * and gives their user or throws too.
   */
  Supplier<ObjectNode> authentication(String credentials, LogQuery query) {
    String[] parts = credentials.strip().split(" +", 2);
    if (parts.length == 2 && parts[0].equalsIgnoreCase("Bearer")) {
      return () -> bearer(parts[1]);
    }
    if (parts.length == 2 && parts[0].equalsIgnoreCase(CertificateProof.SCHEME)) {
      return () -> holder(parts[1], query);
    }
    throw new LogRefusal(
        401, "the request carries no credentials; use 'podmuster logs', or send a bearer token");
  }

  private ObjectNode bearer(String token) {
    Field status = review("authentication", "TokenReview", Json.object().put("token", token));
    if (!status.get("authenticated").isTrue()) {
      throw new LogRefusal(401, "the API server does not accept the token");
    }
    ObjectNode user =
        ((ObjectNode) status.get("user").node()).retain("username", "uid", "groups", "extra");
    return user.set("user", user.remove("username"));
  }

  /** The API server publishes the authorities of client certificates for just this use. */
  private ObjectNode holder(String proof, LogQuery query) {
    String authorities =
        cluster
            .get(Kinds.CONFIG_MAP, "kube-system", "extension-apiserver-authentication")
            .map(published -> published.get("data").key("client-ca-file").text())
            .orElse("");
    if (authorities.isEmpty()) {
      throw new LogRefusal(
          401, "this cluster publishes no authority for client certificates; use a token");
    }
    try {
      CertificateProof.Holder holder =
          CertificateProof.verify(proof, query.purpose(), authorities, clock.instant());
      ObjectNode user = Json.object().put("user", holder.name());
      holder.groups().forEach(user.putArray("groups")::add);
      return user;
    } catch (CertificateProblem e) {
      throw new LogRefusal(401, String.valueOf(e.getMessage()));
    }
  }

  private Field review(String api, String kind, ObjectNode spec) {
    String version = api + ".k8s.io/v1";
    ObjectNode review =
        Json.object().put("apiVersion", version).put("kind", kind).set("spec", spec);
    return cluster
        .request(
            "POST", "/apis/" + version + "/" + kind.toLowerCase(Locale.ROOT) + "s", review, TIMEOUT)
        .get("status");
  }
}
