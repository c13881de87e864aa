package io.podmuster.certs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.PatchType;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.security.cert.X509Certificate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** One reading of Podmuster's webhook configurations, either of which may be absent. */
final class CaBundles {
  private static final Logger LOG = Logger.getLogger(CaBundles.class);
  private static final String NAME = "podmuster";
  private static final String INJECTED = "cert-manager.io/inject-ca-from";

  private final Cluster cluster;
  private final Map<Kind, Field> configurations = new LinkedHashMap<>();

  private CaBundles(Cluster cluster) {
    this.cluster = cluster;
  }

  static CaBundles read(Cluster cluster) {
    CaBundles bundles = new CaBundles(cluster);
    bundles.add(Kinds.VALIDATING_WEBHOOKS);
    try {
      bundles.add(Kinds.MUTATING_WEBHOOKS);
    } catch (ApiException e) {
      // An install without a mutating webhook grants no right to one.
      if (e.code() != 403) {
        throw e;
      }
    }
    return bundles;
  }

  private void add(Kind kind) {
    cluster.get(kind, "", NAME).ifPresent(configuration -> configurations.put(kind, configuration));
  }

  /** The CAs that the API server trusts now. */
  List<X509Certificate> trusted() {
    return configurations.values().stream()
        .flatMap(configuration -> configuration.get("webhooks").items().stream())
        .map(CaBundles::bundleOf)
        .distinct()
        .flatMap(CaBundles::certificatesIn)
        .distinct()
        .toList();
  }

  /**
   * Writes {@code caBundle} and nothing else, and only to what has not changed since this reading.
   */
  void publish(String bundle) {
    String encoded = Pem.toBase64(bundle);
    configurations.forEach((kind, configuration) -> publish(kind, configuration, encoded));
  }

  private void publish(Kind kind, Field configuration, String encoded) {
    if (configuration.annotation(INJECTED).isPresent()) {
      throw new CertificateProblem(
          "cert-manager writes the caBundle of the "
              + kind
              + "; start with --tls-dir, or remove the annotation "
              + INJECTED);
    }
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", Meta.resourceVersion(configuration));
    ArrayNode entries = patch.putArray("webhooks");
    List<Field> webhooks = configuration.get("webhooks").items();
    if (webhooks.stream().allMatch(webhook -> bundleOf(webhook).equals(encoded))) {
      return;
    }
    // Naming every entry in its order keeps the merge from reordering them.
    for (Field webhook : webhooks) {
      entries
          .addObject()
          .put("name", webhook.get("name").text())
          .putObject("clientConfig")
          .put("caBundle", encoded);
    }
    cluster.patch(kind, "", NAME, PatchType.STRATEGIC, patch);
    LOG.infof("Wrote the caBundle of the %s", kind);
  }

  private static String bundleOf(Field webhook) {
    return webhook.get("clientConfig", "caBundle").text();
  }

  private static Stream<X509Certificate> certificatesIn(String encoded) {
    try {
      return Pem.certificates(Pem.fromBase64(encoded), "caBundle").stream();
    } catch (CertificateProblem e) {
      return Stream.empty();
    }
  }
}
