package io.podmuster.model.claims;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Names;
import io.podmuster.model.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An entry of a pod's {@code resourceClaims} that has exactly one source.
 *
 * @param source the field that names the ResourceClaim or ResourceClaimTemplate
 * @param lookup what is known of that object
 * @param requests what the claim asks for; nothing if that object is not known
 */
public record PodClaim(
    String name,
    Field entry,
    Field source,
    Kind kind,
    Lookup lookup,
    List<DeviceRequest> requests) {
  /** A template's claims by name, leaving out the malformed ones. */
  public static Map<String, PodClaim> of(Workload workload, Field template, ClusterView cluster) {
    Map<String, PodClaim> claims = new LinkedHashMap<>();
    for (Field entry : template.get("spec", "resourceClaims").items()) {
      Field direct = entry.get("resourceClaimName");
      Field templated = entry.get("resourceClaimTemplateName");
      Field source = direct.or(templated);
      if (direct.isPresent() == templated.isPresent() || !Names.isDnsSubdomain(source.text())) {
        continue;
      }
      Kind kind = direct.isPresent() ? Kinds.RESOURCE_CLAIM : Kinds.RESOURCE_CLAIM_TEMPLATE;
      Lookup lookup =
          workload.kind().namespaced()
              ? find(kind, source.text(), workload.namespace(), cluster)
              : new Lookup.Unknown("each TrainJob finds it in its own namespace");
      String name = entry.get("name").text();
      claims.putIfAbsent(
          name, new PodClaim(name, entry, source, kind, lookup, requests(kind, lookup)));
    }
    return claims;
  }

  private static Lookup find(Kind kind, String name, String namespace, ClusterView cluster) {
    Lookup lookup = cluster.get(kind, namespace, name);
    boolean supplied =
        lookup.found().isEmpty()
            && kind.equals(Kinds.RESOURCE_CLAIM_TEMPLATE)
            && ComputeDomains.supplying(name, namespace, cluster).isPresent();
    return supplied ? new Lookup.Found(ComputeDomains.template()) : lookup;
  }

  /** Whether all pods get the same ResourceClaim, rather than one each. */
  public boolean isShared() {
    return kind.equals(Kinds.RESOURCE_CLAIM);
  }

  private static List<DeviceRequest> requests(Kind kind, Lookup source) {
    Field spec = source.found().orElse(Field.ABSENT).get("spec");
    Field claim = kind.equals(Kinds.RESOURCE_CLAIM) ? spec : spec.get("spec");
    return Lists.map(claim.get("devices", "requests").items(), DeviceRequest::of);
  }

  /** The source as a message names it. */
  public String describe() {
    return kind + " \"" + source.text() + "\"";
  }
}
