package io.podmuster.certs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.Cluster;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** The stored form of {@link Authorities}: one reading of the Secret, and its replacement. */
final class CaSecret {
  static final String NAME = "podmuster-ca";

  /** An operator sets this annotation to ask for a new CA. It is removed when rotation starts. */
  static final String ROTATE = "podmuster.io/rotate";

  private static final Logger LOG = Logger.getLogger(CaSecret.class);
  private static final String FORMAT = "1";

  private final Cluster cluster;
  private final String namespace;
  private final Field secret;

  private CaSecret(Cluster cluster, String namespace, Field secret) {
    this.cluster = cluster;
    this.namespace = namespace;
    this.secret = secret;
  }

  static CaSecret read(Cluster cluster, String namespace) {
    return new CaSecret(
        cluster, namespace, cluster.get(Kinds.SECRET, namespace, NAME).orElse(Field.ABSENT));
  }

  String version() {
    return Meta.resourceVersion(secret);
  }

  boolean asksForRotation() {
    return secret.annotation(ROTATE).isPresent();
  }

  /**
   * Empty if the Secret is missing, blank or damaged. Throws if it is someone else's or a later
   * release's, which must not be overwritten.
   */
  Optional<Authorities> authorities() {
    if (secret.get("data").node().isEmpty()) {
      return Optional.empty();
    }
    if (!text("format").equals(FORMAT)) {
      throw new CertificateProblem(
          "the Secret "
              + namespace
              + "/"
              + NAME
              + " is not in format "
              + FORMAT
              + ", the one that this release reads; delete it to get a new CA");
    }
    try {
      String retiring = text("retiring.crt");
      return Optional.of(
          new Authorities(
              credential("ca"),
              text("next-ca.crt").isEmpty() ? Optional.empty() : Optional.of(credential("next-ca")),
              retiring.isEmpty() ? List.of() : Pem.certificates(retiring, "retiring.crt")));
    } catch (CertificateProblem e) {
      LOG.warnf("The Secret %s is damaged and will be replaced: %s", NAME, e.getMessage());
      return Optional.empty();
    }
  }

  /** Fails with a conflict if another replica has written since this reading. */
  void replace(Authorities authorities, boolean startsRotation) {
    ObjectNode next = secret.isPresent() ? secret.node().deepCopy() : blank();
    if (startsRotation) {
      next.withObjectProperty("metadata").withObjectProperty("annotations").remove(ROTATE);
    }
    ObjectNode data = next.putObject("data");
    put(data, "format", FORMAT);
    put(data, "ca", authorities.signer());
    authorities.next().ifPresent(successor -> put(data, "next-ca", successor));
    if (!authorities.retiring().isEmpty()) {
      put(data, "retiring.crt", Pem.of(authorities.retiring()));
    }
    if (secret.isPresent()) {
      cluster.update(Kinds.SECRET, namespace, next);
    } else {
      cluster.create(Kinds.SECRET, namespace, next);
    }
  }

  private static ObjectNode blank() {
    ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
    secret
        .putObject("metadata")
        .put("name", NAME)
        .putObject("labels")
        .put("app.kubernetes.io/name", "podmuster");
    return secret;
  }

  private Credential credential(String stem) {
    return Credential.parse(text(stem + ".crt"), stem + ".crt", text(stem + ".key"), stem + ".key");
  }

  private String text(String key) {
    return Pem.fromBase64(secret.get("data").key(key).text());
  }

  private static void put(ObjectNode data, String stem, Credential credential) {
    put(data, stem + ".crt", Pem.of(credential.chain()));
    put(data, stem + ".key", Pem.of(credential.key()));
  }

  private static void put(ObjectNode data, String key, String text) {
    data.put(key, Pem.toBase64(text));
  }
}
