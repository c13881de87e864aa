package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Subject;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one pod is charged, by the keys of a ResourceQuota. It follows Kubernetes 1.34,
 * pkg/quota/v1/evaluator/core.
 *
 * @param ofPod for the pod itself
 * @param ofClaims for the claims that are made for it, which only a quota without scopes counts
 */
record QuotaCharges(Resources ofPod, Resources ofClaims) {
  private static final Set<String> STANDARD = Set.of("cpu", "memory", "ephemeral-storage");

  /** A request for all devices is charged the most that one claim can hold. */
  private static final long ALL_DEVICES = 32;

  static QuotaCharges of(FuturePod pod, Subject subject) {
    Map<String, BigDecimal> claims = new HashMap<>();
    addDeviceClaims(pod, subject, claims);
    pod.ephemeralClaims().forEach(template -> addVolumeClaim(template, claims));
    for (OperatorObjects.ClaimTemplate each : Companions.of(subject).claimTemplates()) {
      if (each.forEachPod()) {
        addVolumeClaim(each.template(), claims);
      }
    }
    return new QuotaCharges(pod.exists() ? Resources.NONE : compute(pod), Resources.copyOf(claims));
  }

  /** Whether the key counts pods, whatever they ask for. */
  static boolean countsPods(String key) {
    return key.equals("pods") || key.equals("count/pods");
  }

  private static Resources compute(FuturePod pod) {
    Resources overhead =
        Resources.of(pod.spec().get("overhead").or(pod.runtimeClass().get("overhead", "podFixed")));
    Map<String, BigDecimal> charges = new HashMap<>();
    charges.put("pods", BigDecimal.ONE);
    charges.put("count/pods", BigDecimal.ONE);
    pod.requests()
        .plus(overhead)
        .amounts()
        .forEach(
            (name, amount) -> {
              boolean builtIn = STANDARD.contains(name) || name.startsWith("hugepages-");
              if (builtIn) {
                charges.put(name, amount);
              }
              if (builtIn || (name.contains("/") && !name.contains("kubernetes.io/"))) {
                charges.put("requests." + name, amount);
              }
            });
    pod.limits()
        .only(STANDARD::contains)
        .amounts()
        .forEach(
            (name, amount) ->
                charges.put(
                    "limits." + name,
                    amount.signum() > 0 ? amount.add(overhead.get(name)) : amount));
    return Resources.copyOf(charges);
  }

  private static void addDeviceClaims(
      FuturePod pod, Subject subject, Map<String, BigDecimal> charges) {
    // The pods of one of Kubernetes' own PodGroups may share the claim that a template makes.
    if (pod.spec().get("schedulingGroup").isPresent()
        || subject.workload().spec().get("scheduling").isPresent()) {
      return;
    }
    for (PodClaim claim :
        PodClaim.of(subject.workload(), pod.template(), subject.cluster()).values()) {
      if (claim.isShared()) {
        continue;
      }
      charges.merge("count/" + Kinds.RESOURCE_CLAIM.resource(), BigDecimal.ONE, BigDecimal::add);
      for (DeviceRequest request : claim.requests()) {
        // Each class among the alternatives is charged its largest one.
        Map<String, Long> most = new HashMap<>();
        for (Field choice : request.alternatives()) {
          most.merge(
              choice.get("deviceClassName").text() + ".deviceclass.resource.k8s.io/devices",
              DeviceRequest.count(choice)
                  .orElse(choice.get("allocationMode").is("All") ? ALL_DEVICES : 0),
              Math::max);
        }
        most.forEach(
            (key, count) -> charges.merge(key, BigDecimal.valueOf(count), BigDecimal::add));
      }
    }
  }

  private static void addVolumeClaim(Field template, Map<String, BigDecimal> charges) {
    BigDecimal size =
        Quantity.of(template.get("spec", "resources", "requests").key("storage"))
            .orElse(BigDecimal.ZERO);
    String type = MissingStorageClass.classOf(template).text();
    charges.merge("count/persistentvolumeclaims", BigDecimal.ONE, BigDecimal::add);
    for (String prefix :
        type.isEmpty() ? List.of("") : List.of("", type + ".storageclass.storage.k8s.io/")) {
      charges.merge(prefix + "persistentvolumeclaims", BigDecimal.ONE, BigDecimal::add);
      charges.merge(prefix + "requests.storage", size, BigDecimal::add);
    }
  }
}
